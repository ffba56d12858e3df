package io.embertap.cli;

import io.embertap.config.RawSettings;
import io.embertap.config.ServiceKeys;
import io.embertap.config.ServiceSettings;
import io.embertap.config.SettingException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options through which any service setting can be given. */
final class SettingOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A properties file of settings.")
    private @Nullable Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "One setting. It wins over the file and EMBERTAP_* variables.")
    private Map<String, String> assignments = new LinkedHashMap<>();

    /** The default settings with the Kafka of {@code --bootstrap-servers}, for a command that cannot start its own. */
    static ServiceSettings requireServers(String servers) {
        ServiceSettings checked = ServiceSettings.from(
                new RawSettings().set(ServiceKeys.SERVERS.key, servers, "--bootstrap-servers"), true);
        if (checked.usesBuiltInBroker()) {
            throw new SettingException("--bootstrap-servers must be HOST:PORT, and is empty");
        }
        return checked;
    }

    RawSettings read() {
        RawSettings raw = new RawSettings();
        if (file != null) {
            raw.file(file);
        }
        raw.environment(System.getenv());
        assignments.forEach((key, value) -> raw.set(key, value, "--set"));
        return raw;
    }
}
