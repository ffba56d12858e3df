/** The runs and findings that a replica lists, and its way to a run's detail. */
@NullMarked
package io.embertap.fleet;

import org.jspecify.annotations.NullMarked;
