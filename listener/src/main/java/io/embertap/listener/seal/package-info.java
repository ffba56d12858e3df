/** Reads Spark SQL's plans, without computing any part of them. */
package io.embertap.listener.seal;
