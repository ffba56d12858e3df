/** Everything that speaks Kafka: the topics, the Streams topology and its stores. */
@NullMarked
package io.embertap.topology;

import org.jspecify.annotations.NullMarked;
