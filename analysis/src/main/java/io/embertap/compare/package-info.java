/** What differs between two runs. */
@NullMarked
package io.embertap.compare;

import org.jspecify.annotations.NullMarked;
