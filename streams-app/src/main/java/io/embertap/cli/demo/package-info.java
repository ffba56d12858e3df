/** The demo: real Spark in child processes, watched by a real service. */
@NullMarked
package io.embertap.cli.demo;

import org.jspecify.annotations.NullMarked;
