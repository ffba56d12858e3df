/** Runs on Spark's listener thread, where it only copies: anything slow belongs to the sender's thread. */
package io.embertap.listener;
