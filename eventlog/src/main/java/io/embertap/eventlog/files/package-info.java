/** Finds event logs wherever they are kept, and opens their files. */
@NullMarked
package io.embertap.eventlog.files;

import org.jspecify.annotations.NullMarked;
