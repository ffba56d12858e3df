/** Turns SQL plans and their metrics into events, the same way for a listener and for an event log. */
package io.embertap.driver.plan;
