package io.embertap.protocol;

/** The names that drivers and the service must agree on, for an installation's prefix. */
public final class KafkaNames {
    private KafkaNames() {}

    public static String eventsTopic(String prefix) {
        return prefix + ".events";
    }

    public static String serviceGroup(String prefix) {
        return prefix + ".service";
    }
}
