/** What Embertap concludes: findings and recommendations. */
@NullMarked
package io.embertap.finding;

import org.jspecify.annotations.NullMarked;
