package io.embertap.cli;

import io.embertap.config.ServiceSettings;
import io.embertap.startup.SetupException;
import io.embertap.topology.KafkaAccess;
import io.embertap.topology.ReplayPublisher;
import java.io.IOException;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Runs the service, and real Spark jobs that stall, go wrong and run badly.")
public final class DemoCommand implements Callable<Integer> {
    /** The demo is not in the service's jar. In a checkout, the launcher puts it on the class path. */
    public interface Runner {
        /**
         * Returns whether all that it expected came. Unless it is to exit, it serves until the process is stopped.
         *
         * @param servers the Kafka of a service that runs already, for which it only runs the jobs
         */
        boolean run(@Nullable String servers, boolean exit) throws IOException, InterruptedException;
    }

    @Option(names = "--exit", description = "End after the last job; fail if an expected finding did not come.")
    private boolean exit;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            description = "Only run the jobs, for a service that already reads from this Kafka.")
    private @Nullable String servers;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Runner demo = ServiceLoader.load(Runner.class)
                .findFirst()
                .orElseThrow(() -> new SetupException(
                        "the demo needs Spark and the example jobs, so it runs from a checkout only"));
        if (servers != null) {
            // The listener would let the jobs run for minutes, to no one.
            ServiceSettings checked = SettingOptions.requireServers(servers);
            try (ReplayPublisher publisher = new ReplayPublisher(
                    new KafkaAccess(checked.kafka(), checked.topics(), checked.partitions(), null))) {
                publisher.requireTopic();
            }
        }
        return demo.run(servers, exit) ? 0 : 1;
    }
}
