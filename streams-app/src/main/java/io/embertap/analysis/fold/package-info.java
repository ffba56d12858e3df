/** Folds events into a run's rows, and reads them back. */
@NullMarked
package io.embertap.analysis.fold;

import org.jspecify.annotations.NullMarked;
