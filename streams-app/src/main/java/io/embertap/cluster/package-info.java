/** Read-only watches of what clusters have room for. */
@NullMarked
package io.embertap.cluster;

import org.jspecify.annotations.NullMarked;
