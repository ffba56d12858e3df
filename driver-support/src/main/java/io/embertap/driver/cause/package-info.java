/** Why runs fail. Causes are matched in the driver, since the text that shows them stays there. */
package io.embertap.driver.cause;
