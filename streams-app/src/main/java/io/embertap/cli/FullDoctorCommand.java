package io.embertap.cli;

import io.embertap.config.ServiceSettings;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.doctor.DoctorCommand;
import io.embertap.driver.doctor.SparkSetup;
import io.embertap.eventlog.files.Compression;
import io.embertap.eventlog.files.LogFinder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The doctor, with the reader of logs in any form and place, and with the service's own settings. */
@Command(name = "doctor")
final class FullDoctorCommand extends DoctorCommand {
    @Mixin
    private SettingOptions service = new SettingOptions();

    @Override
    protected SparkSetup read(String address) throws IOException {
        try {
            // First as it is, since the reader of logs skips a byte-order mark, which Spark does not.
            return super.read(address);
        } catch (IOException notPlain) {
            List<SparkSetup> logs = new ArrayList<>();
            List<String> causes = new ArrayList<>();
            new LogFinder(
                            log -> {
                                try (InputStream text =
                                        Compression.open(log.parts().get(0), bytes -> {})) {
                                    logs.add(SparkSetup.read(text));
                                }
                            },
                            (where, cause) -> causes.add(cause))
                    .find(List.of(address));
            File defaults = new File(address, "spark-defaults.conf");
            if (defaults.isFile()) {
                throw new IOException("it is a directory. Name " + defaults);
            } else if (logs.size() != 1) {
                throw new IOException(logs.isEmpty() ? String.join("; ", causes) : "it holds several logs. Name one");
            }
            return logs.get(0);
        }
    }

    @Override
    protected Map<String, String> baseSettings() {
        ServiceSettings settings = ServiceSettings.from(service.read(), true);
        Map<String, String> spark = new LinkedHashMap<>();
        settings.kafka().forEach((key, value) -> spark.put(ListenerKeys.KAFKA + key, value));
        if (!settings.topics().prefix().equals("embertap")) {
            spark.put(ListenerKeys.TOPIC_PREFIX.key, settings.topics().prefix());
        }
        return spark;
    }
}
