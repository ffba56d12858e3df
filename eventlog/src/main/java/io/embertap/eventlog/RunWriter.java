package io.embertap.eventlog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.embertap.driver.app.AppDescriber;
import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.EventScrubber;
import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.Strings;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers a log's events into batches of one run. It holds back the first, so that the run's start may come late. */
final class RunWriter {
    private static final int MAX_TASKS = 1000;
    private static final int MAX_EVENTS = 200;

    /** How many batches' worth of events may wait for the app's start and settings. */
    private static final int PATIENCE = 5;

    private final LogReader.Options options;
    private final BiConsumer<RunKey, List<Event>> sink;
    private final String fileName;
    private final List<long[]> tasks = new ArrayList<>();
    private final Map<String, Integer> executors = new LinkedHashMap<>();
    private List<Event> events = new ArrayList<>();
    private int heldTasks;
    private @Nullable Identity identity;

    @Nullable
    JsonNode start;

    @Nullable
    JsonNode environment;

    @Nullable
    String sparkVersion;

    boolean databricks;
    long firstTime;

    RunWriter(String fileName, LogReader.Options options, BiConsumer<RunKey, List<Event>> sink) {
        this.fileName = fileName;
        this.options = options;
        this.sink = sink;
    }

    void add(Event event) {
        sealTasks();
        addDetail(event);
    }

    /** For an event that tasks may overtake. */
    void addDetail(Event event) {
        events.add(event);
        boolean known = identity != null || (start != null && environment != null);
        int batches = known ? 1 : PATIENCE;
        heldTasks += event instanceof TaskEnds ends ? ends.count() : 0;
        if (heldTasks >= batches * MAX_TASKS || events.size() >= batches * MAX_EVENTS) {
            flush();
        }
    }

    void addTask(TaskEndLine task) {
        task.row[TaskColumn.EXECUTOR.slot()] = executors.computeIfAbsent(task.executorId, absent -> executors.size());
        tasks.add(task.row);
        if (tasks.size() == MAX_TASKS) {
            sealTasks();
        }
    }

    void flush() {
        if (identity == null) {
            identity = identify();
        }
        EventScrubber.scrub(events, identity.scrubber);
        sink.accept(identity.run, events);
        events = new ArrayList<>();
        heldTasks = 0;
    }

    /** Whether the run had its start and its settings in time. */
    boolean wellIdentified() {
        return identity == null ? start != null && environment != null : identity.whole;
    }

    boolean isDatabricks() {
        return databricks
                || (environment != null
                        && environment
                                .path("Spark Properties")
                                .propertyStream()
                                .anyMatch(
                                        setting -> setting.getKey().startsWith("spark.databricks.clusterUsageTags.")));
    }

    private void sealTasks() {
        if (tasks.isEmpty()) {
            return;
        }
        TaskEnds ends = new TaskEnds(tasks.size(), List.copyOf(executors.keySet()));
        for (int task = 0; task < tasks.size(); task++) {
            ends.setRow(task, tasks.get(task));
        }
        tasks.clear();
        executors.clear();
        addDetail(ends);
    }

    private Identity identify() {
        JsonNode app = start == null ? MissingNode.getInstance() : start;
        Map<String, String> all =
                environment == null ? new HashMap<>() : JsonTrees.texts(environment.path("Spark Properties"));
        all.put(
                "spark.app.name",
                requireNonNullElse(JsonTrees.text(app.path("App Name")), all.getOrDefault("spark.app.name", fileName)));
        SparkSettings settings = new SparkSettings(all);
        Scrubber scrubber = new Scrubber(options.text().apply(settings), Credentials.in(all));

        if (environment != null) {
            Environment runtime = new Environment();
            runtime.settings = all;
            runtime.javaVersion = version(environment, "Java Version");
            runtime.scalaVersion = version(environment, "Scala Version");
            events.add(0, runtime);
        }
        ApplicationStart begin = new ApplicationStart();
        begin.app = AppDescriber.describe(settings, sparkVersion, scrubber);
        Platform shown = environment == null && databricks ? Platform.DATABRICKS : Platform.of(begin.app);
        begin.app.platform = requireNonNullElse(options.platform(), shown).id();
        // Digests are in no log.
        begin.app.shuffleCheck = CheckStates.EVENT_LOG;
        begin.app.resultCheck = CheckStates.EVENT_LOG;
        events.add(0, begin);

        String appId = CoreLines.name(app.path("App ID"));
        String attempt = CoreLines.name(app.path("App Attempt ID"));
        RunKey run = RunKey.of(
                settings.get(ListenerKeys.CLUSTER),
                appId.isEmpty() ? Strings.clip(settings.textOr("spark.app.id", fileName), 200) : appId,
                attempt.isEmpty() ? null : attempt,
                requireNonNullElse(JsonTrees.time(app.path("Timestamp")), firstTime));
        return new Identity(run, scrubber, start != null && environment != null);
    }

    /** Spark adds the vendor to Java's version, and a word to Scala's. */
    private static @Nullable String version(JsonNode environment, String field) {
        Matcher number = Pattern.compile("\\d\\S{0,40}")
                .matcher(environment.path("JVM Information").path(field).asText());
        return number.find() ? number.group() : null;
    }

    private record Identity(RunKey run, Scrubber scrubber, boolean whole) {}
}
