/** The service's settings, and where they come from. */
@NullMarked
package io.embertap.config;

import org.jspecify.annotations.NullMarked;
