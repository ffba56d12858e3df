package io.embertap.driver.doctor;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.LocalSpark;
import io.embertap.driver.config.TextFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command, as the listener's jar has it. The launcher's extends it to logs in any form and place. */
@Command(name = "doctor", description = "Checks a set-up, stops at the first thing that is wrong, and gives its fix.")
public class DoctorCommand implements Callable<Integer> {
    private static final int MAX_TIMEOUT_SECONDS = 600;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "A spark-defaults.conf or an event log, whose settings are checked and used.")
    private @Nullable String file;

    @Option(
            names = "--bootstrap-servers",
            paramLabel = "HOST:PORT",
            description = "The Kafka to check (default: that of the settings, else localhost:9092).")
    private @Nullable String servers;

    @Option(
            names = "--kafka-file",
            paramLabel = "FILE",
            description = "A Kafka client's properties file, with the TLS and login settings.")
    private @Nullable String kafkaFile;

    @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting, as for spark-submit.")
    private Map<String, String> conf = new LinkedHashMap<>();

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "How long each step waits (default 15).")
    private int timeoutSeconds = 15;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        if (timeoutSeconds < 1 || timeoutSeconds > MAX_TIMEOUT_SECONDS) {
            return refuse("--timeout must be from 1 to " + MAX_TIMEOUT_SECONDS);
        }
        SparkSetup setup;
        try {
            setup = file == null ? null : installed(read(file), file);
        } catch (IOException | IllegalArgumentException e) {
            return refuse(
                    "cannot read " + String.valueOf(file).replaceFirst("://[^/]*@", "://***@") + ": " + e.getMessage());
        }
        Map<String, String> given = new LinkedHashMap<>(baseSettings());
        given.putAll(conf);
        if (servers != null) {
            given.put(ListenerKeys.SERVERS.key, servers);
        }
        if (kafkaFile != null) {
            given.put(ListenerKeys.KAFKA_FILE.key, kafkaFile);
        }
        Doctor doctor = new Doctor(new Report(spec.commandLine().getOut()), timeoutSeconds * 1000);
        return doctor.examine(setup, given) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    protected SparkSetup read(String address) throws IOException {
        try (InputStream in = TextFile.open(new File(address).toPath())) {
            return SparkSetup.read(in);
        }
    }

    /** Spark settings from further options, which those of this class overrule. */
    protected Map<String, String> baseSettings() {
        return new LinkedHashMap<>();
    }

    private static SparkSetup installed(SparkSetup setup, String defaultsFile) throws IOException {
        if (!setup.fromLog) {
            setup.installedIn(new File(new File(defaultsFile).getAbsoluteFile().getParentFile(), ".."));
            if (setup.sparkVersion == null) {
                LocalSpark.home(System.getenv()).ifPresent(setup::installedIn);
            }
        }
        return setup;
    }

    private int refuse(String why) {
        spec.commandLine().getErr().println("embertap: " + why);
        return ExitCode.USAGE;
    }
}
