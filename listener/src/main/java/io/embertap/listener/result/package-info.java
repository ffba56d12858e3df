/** Digests the results of queries that should give the same answer each time. */
package io.embertap.listener.result;
