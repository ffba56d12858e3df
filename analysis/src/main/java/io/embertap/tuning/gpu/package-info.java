/** The rules for apps that run on GPUs. */
@NullMarked
package io.embertap.tuning.gpu;

import org.jspecify.annotations.NullMarked;
