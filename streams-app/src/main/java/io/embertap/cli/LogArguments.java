package io.embertap.cli;

import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.EventLog;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.page.SafeText;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import io.embertap.report.ProgressBar;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** The event logs that a command is given, and the going through them. */
final class LogArguments {
    @Parameters(
            paramLabel = "LOG",
            arity = "1..*",
            description = {
                "Event logs: files, directories, zips, wildcards or comma lists; local, dbfs:/, s3:// or gs://.",
                "Also hdfs://, webhdfs:// or swebhdfs://, with the settings in HADOOP_CONF_DIR, as HADOOP_USER_NAME or with the ticket from kinit.",
                "Also the address of a History Server, or of an app's page there."
            })
    private List<String> logs = new ArrayList<>();

    private boolean failed;

    /** Names each log that fails on stderr, and returns the exit code. */
    int forEach(LogFinder.Visitor visitor) {
        return find(new LogFinder(visitor, this::report));
    }

    /** The same, with several read at a time. */
    int readEach(LogFinder.Reader reader) {
        return find(LogFinder.onAllCores(reader, this::report));
    }

    private int find(LogFinder finder) {
        finder.find(logs);
        return failed ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
    }

    private void report(String address, String cause) {
        failed = true;
        System.err.println("embertap: " + SafeText.line(address + ": " + cause));
    }

    static void read(EventLog log, LogReader.Options options, BiConsumer<RunKey, List<Event>> sink) throws IOException {
        read(log, () -> true, options, sink);
    }

    static void read(
            EventLog log, BooleanSupplier awaited, LogReader.Options options, BiConsumer<RunKey, List<Event>> sink)
            throws IOException {
        try (ProgressBar progress = new ProgressBar(log.address(), log.size(), awaited)) {
            LogReader.read(log, options, progress, sink);
        }
    }
}
