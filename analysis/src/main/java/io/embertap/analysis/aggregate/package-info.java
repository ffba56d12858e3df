/** Aggregates events into a run's rows, and reads them back. */
@NullMarked
package io.embertap.analysis.aggregate;

import org.jspecify.annotations.NullMarked;
