/** Describes an app from its Spark settings alone, so that a live driver and a log give the same answer. */
package io.embertap.driver.app;
