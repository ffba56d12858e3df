/** What people and programs are shown. */
@NullMarked
package io.embertap.view;

import org.jspecify.annotations.NullMarked;
