package io.embertap.cli;

import io.embertap.config.RawSettings;
import io.embertap.config.ServiceKeys;
import io.embertap.config.ServiceSettings;
import io.embertap.service.Service;
import io.embertap.startup.SetupException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the service, with a Kafka broker of its own unless one is named.")
final class ServeCommand implements Callable<Integer> {
    @Option(names = "--bootstrap-servers", paramLabel = "HOST:PORT", description = "The Kafka to use.")
    private @Nullable String servers;

    @Option(names = "--kafka-port", paramLabel = "PORT", description = "The built-in broker's port (default 9092).")
    private @Nullable String kafkaPort;

    @Option(names = "--http-port", paramLabel = "PORT", description = "The port of the API and metrics (default 8470).")
    private @Nullable String httpPort;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where state is kept (default ~/.embertap).")
    private @Nullable String dataDirectory;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws InterruptedException {
        RawSettings raw = settings.read();
        override(raw, ServiceKeys.SERVERS.key, servers, "--bootstrap-servers");
        override(raw, "broker.port", kafkaPort, "--kafka-port");
        override(raw, "http.port", httpPort, "--http-port");
        override(raw, "data.dir", dataDirectory, "--data-dir");

        Service service = Service.start(ServiceSettings.from(raw, false));
        AtomicBoolean stopping = new AtomicBoolean();
        Runnable stop = () -> {
            stopping.set(true);
            service.close();
        };
        Runtime.getRuntime().addShutdownHook(new Thread(stop, "embertap-shutdown"));
        service.awaitReady();
        if (service.processing().alive()) {
            System.out.println(
                    "Embertap is ready at " + service.url() + ", reading from Kafka at " + service.bootstrapServers());
        }
        while (service.processing().alive()) {
            Thread.sleep(1000);
        }
        if (stopping.get()) {
            return 0;
        }
        throw new SetupException(
                "a thread that the service needs has died. It exits, so that it can be started again.");
    }

    private static void override(RawSettings raw, String key, @Nullable String value, String flag) {
        if (value != null) {
            raw.set(key, value, flag);
        }
    }
}
