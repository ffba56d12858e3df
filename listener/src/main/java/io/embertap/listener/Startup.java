package io.embertap.listener;

import io.embertap.driver.app.AppDescriber;
import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.LaunchFile;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.Logins;
import io.embertap.driver.config.Mistakes;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.EventScrubber;
import io.embertap.driver.text.Scrubber;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.send.EventBuffer;
import io.embertap.listener.send.KafkaTransport;
import io.embertap.listener.send.Sender;
import io.embertap.listener.shuffle.ShuffleMask;
import io.embertap.listener.support.Log;
import io.embertap.listener.support.Settings;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Event;
import io.embertap.protocol.KafkaNames;
import io.embertap.protocol.RunKey;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.package$;
import org.jspecify.annotations.Nullable;

/** Wires up the listener for one Spark context. It opens no connection: the sender's thread does. */
public final class Startup {
    private Startup() {}

    /** Returns null if Embertap is switched off, or already listens to this context. */
    public static @Nullable Recorder start(SparkConf conf) {
        ListenerSettings settings = Settings.of(conf);
        AppLink link = AppLink.of(conf);
        if (!settings.enabled || !link.claim()) {
            return null;
        }
        if (!hasKafkaClient()) {
            Log.warn("Embertap is off for this application, because this jar holds no Kafka client and finds none. "
                    + Logins.PLUGIN_ADVICE + ".");
            return null;
        }
        List<String> mistakes = Mistakes.in(settings);
        mistakes.forEach(mistake -> Log.warn("Embertap: " + mistake));
        Credentials credentials = Credentials.in(settings.all);
        Scrubber scrubber = new Scrubber(settings.text, credentials);
        AppInfo app = AppDescriber.describe(settings.spark, package$.MODULE$.SPARK_VERSION(), scrubber);

        // A standalone worker starts each driver in a directory that is named after it.
        String directory = new File(System.getProperty("user.dir", "")).getName();
        if (app.placement.manager == ClusterManager.STANDALONE
                && app.placement.driverInCluster
                && directory.startsWith("driver-")) {
            app.placement.driverId = directory;
        }
        EventBuffer buffer = new EventBuffer(settings.bufferBytes);
        Heartbeats heartbeats = new Heartbeats(settings, app, buffer, link);
        KafkaTransport transport =
                new KafkaTransport(settings.kafka, KafkaNames.eventsTopic(settings.topicPrefix), credentials);
        LateSecrets secrets = new LateSecrets(credentials);
        ShuffleMask shuffles = new ShuffleMask();
        Consumer<List<Event>> scrub = events -> {
            events.forEach(shuffles::apply);
            secrets.learnFor(events);
            EventScrubber.scrub(events, scrubber);
            events.forEach(event -> tellLauncher(link.run, event));
        };
        Sender sender = new Sender(buffer, transport, scrub, heartbeats::next, settings.heartbeatMs);
        Recorder recorder = new Recorder(settings, app, buffer, heartbeats, sender, link, secrets, mistakes);
        link.sendTo(buffer::offer);
        sender.start();
        Log.info("Embertap publishes to " + transport.destination() + ", as cluster " + settings.cluster);
        if (app.shuffleCheck.equals(CheckStates.UNTESTED_BUILD)) {
            Log.warn("Embertap checks no shuffle. " + CheckStates.shuffleNote(app));
        } else if (app.shuffleCheck.equals(CheckStates.OTHER_MANAGER) && app.seal == null) {
            Log.info("Embertap checks no shuffle. " + CheckStates.shuffleNote(app));
        }
        if (CheckStates.UNTESTED_BUILD.equals(app.seal)) {
            Log.warn("Embertap seals no exchange. " + CheckStates.sealNote(app));
        }
        if (app.resultCheck.equals(CheckStates.UNTESTED_BUILD)) {
            Log.warn("Embertap checks no result. " + CheckStates.resultNote(app));
        }
        return recorder;
    }

    /** Takes the start once it is scrubbed, since the launcher may send it on. */
    private static void tellLauncher(@Nullable RunKey run, Event event) {
        if (run == null || !(event instanceof ApplicationStart)) {
            return;
        }
        ApplicationStart start = (ApplicationStart) event;
        String directory = System.getenv(LaunchFile.VARIABLE);
        try {
            if (directory != null && start.app.launchId != null) {
                LaunchFile.write(Paths.get(directory), start.app.launchId, run, start);
            }
        } catch (IOException | InvalidPathException launcherIsGone) {
            Log.info("Embertap could not tell embertap run of this run: " + Log.describe(launcherIsGone));
        }
    }

    private static boolean hasKafkaClient() {
        try {
            // The shade plugin relocates this name along with the class.
            Class.forName("org.apache.kafka.clients.producer.KafkaProducer", false, Startup.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
