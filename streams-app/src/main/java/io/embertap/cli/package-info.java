/** The commands, and the wiring of the service. */
@NullMarked
package io.embertap.cli;

import org.jspecify.annotations.NullMarked;
