package io.embertap.cli;

import io.embertap.config.RawSettings;
import io.embertap.config.ServiceKeys;
import io.embertap.config.ServiceSettings;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.page.SafeText;
import io.embertap.topology.KafkaAccess;
import io.embertap.topology.ReplayPublisher;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "replay", description = "Publishes Spark event logs to a running service.")
final class ReplayCommand implements Callable<Integer> {
    @Mixin
    private LogArguments logs = new LogArguments();

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            description = "The service's Kafka (default localhost:9092).")
    private @Nullable String servers;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() {
        RawSettings raw = settings.read();
        if (servers != null) {
            raw.set(ServiceKeys.SERVERS.key, servers, "--bootstrap-servers");
        }
        ServiceSettings checked = ServiceSettings.from(raw, true);
        Map<String, String> client = new HashMap<>(checked.kafka());
        client.putIfAbsent("bootstrap.servers", "localhost:" + checked.brokerPort());

        try (ReplayPublisher publisher =
                new ReplayPublisher(new KafkaAccess(client, checked.topics(), checked.partitions(), null))) {
            return logs.forEach(log -> {
                ReplayPublisher.Replay replay = publisher.start(log);
                LogArguments.read(log, new LogReader.Options(TextMode::of, null), replay::send);
                System.out.println("Replayed " + SafeText.line(log.address()) + " as run " + replay.finish());
            });
        }
    }
}
