/** What apps hold and want in a cluster. */
@NullMarked
package io.embertap.capacity;

import org.jspecify.annotations.NullMarked;
