/** What may leave a driver. It lives beside the events so that every producer of them applies the same rules. */
package io.embertap.driver.text;
