/** What every part of the service needs to refuse a set-up clearly. */
@NullMarked
package io.embertap.setup;

import org.jspecify.annotations.NullMarked;
