/** Checks a set-up step by step, and names the first thing that is wrong. */
package io.embertap.driver.doctor;
