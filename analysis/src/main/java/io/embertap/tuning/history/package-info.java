/** Compares a run with the earlier runs of its workload. */
@NullMarked
package io.embertap.tuning.history;

import org.jspecify.annotations.NullMarked;
