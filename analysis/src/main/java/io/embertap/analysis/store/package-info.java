/** Keyed storage, as the analysis sees it. */
@NullMarked
package io.embertap.analysis.store;

import org.jspecify.annotations.NullMarked;
