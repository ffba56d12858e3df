/** What runs held and used, by day, and what that costs. */
@NullMarked
package io.embertap.cost;

import org.jspecify.annotations.NullMarked;
