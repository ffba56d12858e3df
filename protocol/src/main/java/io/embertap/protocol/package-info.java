/** The events that drivers publish, and their JSON form. Field names here are the wire format: never rename one. */
package io.embertap.protocol;
