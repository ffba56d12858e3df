/** Start-up errors and port checks. */
@NullMarked
package io.embertap.startup;

import org.jspecify.annotations.NullMarked;
