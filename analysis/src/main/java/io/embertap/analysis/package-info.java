/** Aggregates events into profiles and runs the findings' life cycle. It has no Kafka, I/O or clock: time is passed in. */
@NullMarked
package io.embertap.analysis;

import org.jspecify.annotations.NullMarked;
