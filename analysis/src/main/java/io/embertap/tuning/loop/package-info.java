/** Applies advice to a workload's next run, judges it, and takes it back if it did not help. */
@NullMarked
package io.embertap.tuning.loop;

import org.jspecify.annotations.NullMarked;
