/** The HTTP routes and the Prometheus series. */
@NullMarked
package io.embertap.web;

import org.jspecify.annotations.NullMarked;
