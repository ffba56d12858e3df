/** The rules that give tuning advice. No evidence means no advice. */
@NullMarked
package io.embertap.tuning;

import org.jspecify.annotations.NullMarked;
