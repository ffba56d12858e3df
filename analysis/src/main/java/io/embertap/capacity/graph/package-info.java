/** The wait graph and its algorithms, over plain numbers. */
@NullMarked
package io.embertap.capacity.graph;

import org.jspecify.annotations.NullMarked;
