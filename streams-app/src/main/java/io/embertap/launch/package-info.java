/** Starts a job with Embertap added, and asks the service what became of it. */
@NullMarked
package io.embertap.launch;

import org.jspecify.annotations.NullMarked;
