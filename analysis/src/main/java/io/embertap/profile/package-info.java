/** What is known of a run. These classes are stored by field name: add fields, never rename one. */
@NullMarked
package io.embertap.profile;

import org.jspecify.annotations.NullMarked;
