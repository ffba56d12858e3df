package io.embertap.harness;

import io.embertap.cli.DemoCommand;
import io.embertap.config.RawSettings;
import io.embertap.config.ServiceSettings;
import io.embertap.service.Service;
import io.embertap.startup.Ports;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Plays the demo in a temporary directory, and leaves nothing behind. */
public final class Demo {

    private final Path directory;
    private final Children children;
    private @Nullable Service service;
    private volatile boolean stopping;

    private Demo(Path directory) {
        this.directory = directory;
        children = new Children(directory);
    }

    /** What {@code embertap demo} loads. */
    public static final class Runner implements DemoCommand.Runner {
        @Override
        public boolean run(@Nullable String servers, boolean exit) throws IOException, InterruptedException {
            return Demo.run(Project.located(), servers, exit);
        }
    }

    private static boolean run(Project project, @Nullable String servers, boolean exit)
            throws IOException, InterruptedException {
        Demo demo = new Demo(Files.createTempDirectory("embertap-demo-"));
        Runtime.getRuntime().addShutdownHook(new Thread(demo::cleanUp, "embertap-shutdown"));
        try {
            if (servers == null) {
                return demo.play(project, exit);
            }
            RemoteDemo.play(new DemoJobs(project, servers, demo.children, demo.directory));
            return true;
        } catch (IOException | RuntimeException e) {
            // Ctrl-C also reaches the children, and may end one before our own shutdown has begun.
            Thread.sleep(500);
            if (demo.stopping) {
                return false;
            }
            throw e;
        }
    }

    private boolean play(Project project, boolean exit) throws IOException, InterruptedException {
        System.out.println("Starting Embertap with its built-in Kafka broker...");
        StandaloneCluster cluster = new StandaloneCluster(project.spark4(), children, directory);
        cluster.startMaster();
        Service started = startService(cluster);
        started.awaitReady();
        System.out.println("Watch it at " + started.url() + "/ in a browser. A wait of " + DemoJobs.STALL_AFTER
                + " counts as a stall here; the default is 2m.");

        Narrator narrator = new Narrator(started);
        Scenes scenes =
                new Scenes(new DemoJobs(project, started.bootstrapServers(), children, directory), started, narrator);
        scenes.healthy();
        scenes.deadlock(cluster);
        cluster.stopWorkers();
        scenes.corruption();
        scenes.mistuned();
        scenes.failing();

        System.out.println(
                narrator.misses().isEmpty()
                        ? "\nEmbertap found all four problems, and raised nothing for the healthy job."
                        : "\nThe demo did not see: " + String.join("; ", narrator.misses()));
        if (!exit) {
            System.out.println("Look around at " + started.url() + "/, and press Ctrl-C to end.");
            while (started.processing().alive()) {
                narrator.tellFindings();
                Thread.sleep(1000);
            }
        }
        return narrator.misses().isEmpty();
    }

    /** Holds the lock, so that an early Ctrl-C waits and then cleans up after a whole service. */
    private synchronized Service startService(StandaloneCluster cluster) throws InterruptedException {
        RawSettings raw = new RawSettings()
                .set("data.dir", directory.resolve("data").toString(), "the demo")
                .set("stall.after", DemoJobs.STALL_AFTER, "the demo")
                .set("clusters.demo.standalone.url", cluster.webUrl(), "the demo")
                .set("http.port", usualOrAny(8470), "the demo")
                .set("broker.port", usualOrAny(9092), "the demo");
        service = Service.start(ServiceSettings.from(raw, false));
        return service;
    }

    private static String usualOrAny(int port) {
        try {
            return String.valueOf(Ports.claim(Ports.LOOPBACK, port, "the demo", ""));
        } catch (SetupException taken) {
            return "0";
        }
    }

    private synchronized void cleanUp() {
        stopping = true;
        // The service goes first, or its watch would warn of the master's end.
        if (service != null) {
            service.close();
        }
        children.close();
        try {
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            System.err.println("embertap: could not remove " + directory + ": " + e.getMessage());
        }
    }
}
