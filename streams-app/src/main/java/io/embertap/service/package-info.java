/** The wiring of a running service. */
@NullMarked
package io.embertap.service;

import org.jspecify.annotations.NullMarked;
