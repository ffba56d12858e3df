/** A broker and a synthetic fleet, for the benchmarks and the fault tests. */
@NullMarked
package io.embertap.benchmarks.load;

import org.jspecify.annotations.NullMarked;
