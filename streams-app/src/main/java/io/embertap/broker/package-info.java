/** A real Kafka broker inside the service's process. */
@NullMarked
package io.embertap.broker;

import org.jspecify.annotations.NullMarked;
