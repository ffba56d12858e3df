/** The wiring of a running service. */
@NullMarked
package io.embertap.cli.service;

import org.jspecify.annotations.NullMarked;
