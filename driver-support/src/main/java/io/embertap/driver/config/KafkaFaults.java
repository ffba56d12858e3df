package io.embertap.driver.config;

import io.embertap.driver.text.Credentials;
import io.embertap.protocol.Strings;
import java.io.IOException;
import java.util.Map;

/** Says what a Kafka client failed on, in one line that holds no credential. */
public final class KafkaFaults {
    private static final int MAX_LENGTH = 400;

    private KafkaFaults() {}

    public static Throwable root(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root;
    }

    public static String describe(Throwable failure, Map<String, String> settings) {
        Throwable root = root(failure);
        String message = String.valueOf(root.getMessage());
        if (message.matches("(?s).*(JAAS|control flag|Value not specified for key).*")) {
            // The parser's messages quote pieces of the password.
            return "sasl.jaas.config is missing or malformed";
        }
        return clean(
                root.getClass() == IOException.class ? message : root.getClass().getSimpleName() + ": " + message,
                settings);
    }

    public static String clean(String message, Map<String, String> settings) {
        return Strings.clip(Credentials.in(settings).removeFrom(message), MAX_LENGTH)
                .replaceAll("[\\s\\p{Cc}]+", " ")
                .replaceAll("[. ]+$", "");
    }
}
