/** What the plugin does: it watches the threads of the driver and of each executor. */
package io.embertap.listener.threads;
