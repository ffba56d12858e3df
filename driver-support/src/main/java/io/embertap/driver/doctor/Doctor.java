package io.embertap.driver.doctor;

import io.embertap.driver.config.ClientFile;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.Logins;
import io.embertap.driver.config.Mistakes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** Goes through the steps in order, and stops at the first that fails. */
final class Doctor {
    private final Report report;
    private final int timeoutMs;

    Doctor(Report report, int timeoutMs) {
        this.report = report;
        this.timeoutMs = timeoutMs;
    }

    /** The given Spark settings win over the set-up's. Returns whether all is well. */
    boolean examine(@Nullable SparkSetup setup, Map<String, String> given) throws InterruptedException {
        if (!checkSettings(setup, given)) {
            return false;
        }
        try {
            checkKafka(target(setup, given));
            return true;
        } catch (CheckFailure failure) {
            report.failed(failure);
            return false;
        }
    }

    private boolean checkSettings(@Nullable SparkSetup setup, Map<String, String> given) {
        List<String> faults = new ArrayList<>();
        if (setup != null) {
            setup.settings.putAll(given);
            faults.addAll(InstallChecks.faultsOf(setup));
        }
        faults.addAll(Mistakes.in(new ListenerSettings(setup == null ? given : setup.settings)));
        faults.forEach(fault -> report.failed(Step.SETTINGS, fault));
        if (faults.isEmpty() && setup != null) {
            report.passed(Step.SETTINGS, "the listener is switched on, its jar is named, and every key is known");
        } else if (faults.isEmpty()) {
            report.skipped(
                    Step.SETTINGS,
                    "name a spark-defaults.conf or an event log to check a job's. A driver with the listener logs"
                            + " \"Embertap publishes to\".");
        }
        return faults.isEmpty();
    }

    private Target target(@Nullable SparkSetup setup, Map<String, String> given) throws CheckFailure {
        Map<String, String> settings = new TreeMap<>(setup == null ? given : setup.settings);
        if (setup != null && setup.fromLog) {
            String file = ListenerKeys.KAFKA_FILE.key;
            if (settings.containsKey(file) && !given.containsKey(file)) {
                throw new CheckFailure(
                        Step.SETTINGS,
                        "The app took its Kafka settings from a file, which a log may not make the doctor read.",
                        "Name that file with --kafka-file.");
            }
            // Spark hides passwords in a log, and someone else's log must not choose which of our files are read.
            boolean dropped = settings.keySet()
                    .removeIf(key -> key.startsWith(ListenerKeys.KAFKA)
                            && !given.containsKey(key)
                            && !key.matches(".*\\.(bootstrap\\.servers|security\\.protocol|sasl\\.mechanism)"));
            if (dropped) {
                report.warn(
                        Step.SETTINGS,
                        "Of a log's Kafka settings, only the address, protocol and mechanism are used. Give the"
                                + " credentials with --kafka-file.");
            }
        }
        ListenerSettings read = new ListenerSettings(settings);
        try {
            return new Target(ClientFile.merge(read.kafka), read.topicPrefix, timeoutMs);
        } catch (IOException e) {
            throw new CheckFailure(
                    Step.SETTINGS,
                    "The listener " + e.getMessage() + ".",
                    "Put the file on the driver's machine, where the driver's user can read it.");
        }
    }

    private void checkKafka(Target target) throws CheckFailure, InterruptedException {
        NetworkChecks network = new NetworkChecks(report, timeoutMs);
        Address server = network.connect(network.resolve(target.servers())).get(0);
        NetworkChecks.Speech speech = network.greet(server, target);
        Logins.allowTokenSources(target.kafka);
        AccessChecks access = new AccessChecks(report, target);
        Admin admin = access.open();
        try {
            access.enter(admin, server, speech);
            new FlowChecks(report, target, admin).run();
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
