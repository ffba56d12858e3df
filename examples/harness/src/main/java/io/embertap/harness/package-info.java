/** The demo: real Spark in child processes, watched by a real service. */
@NullMarked
package io.embertap.harness;

import org.jspecify.annotations.NullMarked;
