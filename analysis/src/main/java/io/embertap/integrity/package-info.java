/** The rules that find wrong results. */
@NullMarked
package io.embertap.integrity;

import org.jspecify.annotations.NullMarked;
