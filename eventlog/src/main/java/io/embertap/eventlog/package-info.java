/** Reads Spark's event logs, as the events that a listener would have sent. */
@NullMarked
package io.embertap.eventlog;

import org.jspecify.annotations.NullMarked;
