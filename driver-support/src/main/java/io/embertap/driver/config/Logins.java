package io.embertap.driver.config;

import java.util.Map;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** Makes the login settings that users have for a stock Kafka client work with the one that runs here. */
public final class Logins {
    /** What to do about a login class that was built against Kafka's own package names. */
    public static final String PLUGIN_ADVICE = "A login plugin needs embertap-listener-stock-kafka.jar in place of"
            + " embertap-listener.jar, with kafka-clients and the plugin beside it on the class path";

    private static final String JAAS = "sasl.jaas.config";

    // Joined at run time, or the shade plugin would relocate this string too.
    private static final String STOCK_PACKAGE = String.join(".", "org", "apache", "kafka");
    private static final Pattern STOCK_CLASS =
            Pattern.compile("(?<![\\w.])(?:kafkashaded\\.)?" + Pattern.quote(STOCK_PACKAGE) + "(?=\\.)");
    private static final String OUR_PACKAGE =
            KafkaProducer.class.getName().replace(".clients.producer.KafkaProducer", "");

    private Logins() {}

    static void translate(Map<String, String> settings) {
        if (settings.containsKey("config.providers")) {
            // What a provider fills in can name a class too.
            renameClasses(settings);
            new AbstractConfig(new ConfigDef(), settings, false)
                    .originals()
                    .forEach((key, value) -> settings.put(key, String.valueOf(value)));
            settings.keySet().removeIf(key -> key.startsWith("config.providers"));
        }
        if (isRelocated() && usesSasl(settings) && !settings.containsKey(JAAS)) {
            String ofJvm = jvmLogin();
            if (ofJvm != null) {
                settings.put(JAAS, ofJvm);
            }
        }
        renameClasses(settings);
    }

    private static void renameClasses(Map<String, String> settings) {
        settings.replaceAll((key, value) -> STOCK_CLASS.matcher(value).replaceAll(OUR_PACKAGE));
    }

    /** Kafka 4 fetches a token only from where a system property allows. Here, whoever set the address owns the JVM. */
    public static void allowTokenSources(Map<String, String> settings) {
        settings.forEach((key, value) -> {
            if (key.endsWith("sasl.oauthbearer.token.endpoint.url")) {
                allow("urls", value);
            } else if (key.matches(".*sasl\\.oauthbearer\\.assertion\\.(.*\\.)?file")) {
                allow("files", value);
            }
        });
    }

    public static boolean usesSasl(Map<String, String> settings) {
        return settings.getOrDefault("security.protocol", "").matches("(?i)SASL_.*");
    }

    /** Whether the settings name a login class that is neither Kafka's nor Java's. */
    public static boolean namePlugin(Map<String, String> settings) {
        return settings.entrySet().stream()
                .filter(setting ->
                        setting.getKey().equals(JAAS) || setting.getKey().matches("sasl\\..*\\.class"))
                .map(setting -> setting.getValue().trim())
                .anyMatch(value -> value.matches("(?s)\\w+(\\.\\w+)*\\.[A-Z][\\w$]*(\\s+\\w+\\b(?!=).*)?")
                        && !STOCK_CLASS.matcher(value).lookingAt()
                        && !value.startsWith("com.sun.security."));
    }

    private static boolean isRelocated() {
        return !OUR_PACKAGE.equals(STOCK_PACKAGE);
    }

    private static void allow(String kind, String value) {
        String property = OUR_PACKAGE + ".sasl.oauthbearer.allowed." + kind;
        String before = System.getProperty(property);
        System.setProperty(property, before == null ? value : before + "," + value);
    }

    /** The entry of a JAAS file, whose class name Kafka would take as it stands. */
    private static @Nullable String jvmLogin() {
        AppConfigurationEntry[] entries = Configuration.getConfiguration().getAppConfigurationEntry("KafkaClient");
        if (entries == null
                || entries.length != 1
                || !STOCK_CLASS.matcher(entries[0].getLoginModuleName()).lookingAt()) {
            return null;
        }
        StringBuilder login = new StringBuilder(entries[0].getLoginModuleName()).append(" required");
        entries[0]
                .getOptions()
                .forEach((name, value) -> login.append(' ')
                        .append(name)
                        .append("=\"")
                        .append(String.valueOf(value).replace("\\", "\\\\").replace("\"", "\\\""))
                        .append('"'));
        return login.append(';').toString();
    }
}
