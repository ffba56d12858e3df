/** The bounded buffer, and the daemon thread that empties it into Kafka. */
package io.embertap.listener.send;
