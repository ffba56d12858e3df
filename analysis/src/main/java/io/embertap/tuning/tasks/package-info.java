/** The rules about the number, size and evenness of tasks. */
@NullMarked
package io.embertap.tuning.tasks;

import org.jspecify.annotations.NullMarked;
