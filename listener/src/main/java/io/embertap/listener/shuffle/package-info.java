/** Digests on both sides of a shuffle. This runs on the data path: a fault here ends the check, never the task. */
package io.embertap.listener.shuffle;
