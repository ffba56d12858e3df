package io.embertap.cli;

import io.embertap.cli.demo.Demo;
import io.embertap.cli.demo.Project;
import io.embertap.cli.settings.ServiceSettings;
import io.embertap.setup.SetupException;
import io.embertap.topology.KafkaAccess;
import io.embertap.topology.ReplayPublisher;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Runs the service, and real Spark jobs that stall, go wrong and run badly.")
final class DemoCommand implements Callable<Integer> {
    @Option(names = "--exit", description = "End after the last job; fail if an expected finding did not come.")
    private boolean exit;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            description = "Only run the jobs, for a service that already reads from this Kafka.")
    private @Nullable String servers;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (Installation.isRelease()) {
            throw new SetupException("the demo needs Spark and the example jobs, so it runs from a checkout only");
        }
        if (servers != null) {
            // The listener would let the jobs run for minutes, to no one.
            ServiceSettings checked = SettingOptions.requireServers(servers);
            try (ReplayPublisher publisher = new ReplayPublisher(
                    new KafkaAccess(checked.kafka(), checked.topics(), checked.partitions(), null))) {
                publisher.requireTopic();
            }
        }
        return Demo.run(Project.located(), servers, exit) ? 0 : 1;
    }
}
