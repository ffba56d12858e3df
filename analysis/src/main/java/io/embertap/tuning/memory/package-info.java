/** The rules that size heaps and containers. */
@NullMarked
package io.embertap.tuning.memory;

import org.jspecify.annotations.NullMarked;
