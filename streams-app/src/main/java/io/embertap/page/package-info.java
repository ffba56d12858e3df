/** The web pages: what each shows, worked out here so that its template only lays it out. */
@NullMarked
package io.embertap.page;

import org.jspecify.annotations.NullMarked;
