/** Predicts a run's time on other numbers of cores. */
@NullMarked
package io.embertap.tuning.whatif;

import org.jspecify.annotations.NullMarked;
