/** Talks to Hadoop's web servers without Hadoop's jars. */
@NullMarked
package io.embertap.hadoop;

import org.jspecify.annotations.NullMarked;
