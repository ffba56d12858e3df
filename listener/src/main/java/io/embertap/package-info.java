/** The classes that users name in Spark settings. Everything in the packages below is internal. */
package io.embertap;
