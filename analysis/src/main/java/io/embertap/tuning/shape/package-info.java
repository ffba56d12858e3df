/** What a run was given, on what machines, and what its platform allows. */
@NullMarked
package io.embertap.tuning.shape;

import org.jspecify.annotations.NullMarked;
