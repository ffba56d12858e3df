package io.embertap;

import io.embertap.listener.canary.CanaryJob;

/**
 * A Spark job that tests a cluster's shuffle with known answers, and then tries Embertap's checks there. Submit the
 * listener's jar with {@code --class io.embertap.EmbertapCanary} and the cluster's usual settings.
 */
public final class EmbertapCanary {
    private EmbertapCanary() {}

    public static void main(String[] arguments) {
        CanaryJob.submit(arguments);
    }
}
