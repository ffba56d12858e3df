/** Measurements. */
@NullMarked
package io.embertap.benchmarks;

import org.jspecify.annotations.NullMarked;
