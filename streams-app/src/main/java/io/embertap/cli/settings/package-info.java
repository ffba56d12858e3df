/** The service's settings, and where they come from. */
@NullMarked
package io.embertap.cli.settings;

import org.jspecify.annotations.NullMarked;
