/** How a run ended and why, and the rules that tell people of it. */
@NullMarked
package io.embertap.failure;

import org.jspecify.annotations.NullMarked;
