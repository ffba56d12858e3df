/** Sees how the driver's program ends, with no agent. */
package io.embertap.listener.exit;
