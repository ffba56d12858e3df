/** What a tuning rule is given, and how it answers. */
@NullMarked
package io.embertap.tuning.rule;

import org.jspecify.annotations.NullMarked;
