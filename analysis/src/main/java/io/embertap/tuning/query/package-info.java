/** The rules about what queries join, broadcast, read and write. */
@NullMarked
package io.embertap.tuning.query;

import org.jspecify.annotations.NullMarked;
