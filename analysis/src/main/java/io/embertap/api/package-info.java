/** The records that routes, topics, pages and reports show. A change to the stored model cannot change them. */
@NullMarked
package io.embertap.api;

import org.jspecify.annotations.NullMarked;
