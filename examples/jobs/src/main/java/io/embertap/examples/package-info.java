/** Small Spark jobs, healthy and faulty. They know nothing of Embertap. */
package io.embertap.examples;
