/** The canary: a job of its own that tests a cluster's shuffle, and whether Embertap's checks are safe and work there. */
package io.embertap.listener.canary;
