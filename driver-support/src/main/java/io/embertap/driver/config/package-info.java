/** Settings: how they are declared and read, and the listener's own. */
package io.embertap.driver.config;
