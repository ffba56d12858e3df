/** The rules that find stalls. */
@NullMarked
package io.embertap.stall;

import org.jspecify.annotations.NullMarked;
