/** What every part of the jar needs inside Spark: settings, logging, threads, and calls that work across Scala versions. */
package io.embertap.listener.support;
