/** Writes an app's profile, as the API gives it, for people and for files. */
@NullMarked
package io.embertap.report;

import org.jspecify.annotations.NullMarked;
