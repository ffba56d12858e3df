/** A made-up fleet under the real rules, in simulated time, to count false pages and missed faults. */
@NullMarked
package io.embertap.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
