package io.embertap.eventlog;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.ResourceProfileAdded;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.Strings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The events of Spark's scheduler, from their JSON. A time that is missing is given as the latest one seen. */
final class CoreLines {
    private static final int MAX_RDDS = 50;
    private static final Pattern SCOPE_NAME = Pattern.compile("\"name\":\"([^\"]{1,80})");

    private CoreLines() {}

    static ExecutorAdded executorAdded(JsonNode line, long time) {
        JsonNode info = line.path("Executor Info");
        ExecutorAdded added = new ExecutorAdded();
        added.time = time;
        added.executorId = name(line.path("Executor ID"));
        added.host = name(info.path("Host"));
        added.cores =
                Math.max(0, Math.min(Short.MAX_VALUE, info.path("Total Cores").asInt()));
        added.gpus = info.path("Resources").path("gpu").path("addresses").size();
        added.resourceProfileId = info.path("Resource Profile Id").asInt();
        return added;
    }

    static ExecutorRemoved executorRemoved(JsonNode line, long time) {
        ExecutorRemoved removed = new ExecutorRemoved();
        removed.time = time;
        removed.executorId = name(line.path("Executor ID"));
        removed.reason = JsonTrees.error(line.path("Removed Reason"));
        return removed;
    }

    static ResourceProfileAdded resourceProfile(JsonNode line) {
        JsonNode cpus = line.path("Task Resource Requests").path("cpus").path("Amount");
        return ResourceProfileAdded.of(
                line.path("Resource Profile Id").asInt(),
                name -> JsonTrees.count(
                        line.path("Executor Resource Requests").path(name).path("Amount")),
                cpus.isNumber() ? cpus.asDouble() : null);
    }

    static JobStart jobStart(JsonNode line, long time) throws IOException {
        JobStart job = new JobStart();
        job.time = time;
        job.jobId = JsonTrees.id(line.path("Job ID"));
        job.stageIds = JsonTrees.ids(line.path("Stage IDs"));
        job.sqlId = sqlId(line);
        job.description = JsonTrees.text(line.path("Properties").path("spark.job.description"));
        return job;
    }

    static JobEnd jobEnd(JsonNode line, long time) throws IOException {
        JobEnd job = new JobEnd();
        job.time = time;
        job.jobId = JsonTrees.id(line.path("Job ID"));
        JsonNode result = line.path("Job Result");
        if (result.path("Result").asText().equals("JobFailed")) {
            job.fail(JsonTrees.error(result.path("Exception").path("Message")));
        }
        return job;
    }

    static StageStart stageStart(JsonNode line) throws IOException {
        JsonNode info = line.path("Stage Info");
        StageStart stage = new StageStart();
        stage.time = JsonTrees.time(info.path("Submission Time"));
        stage.stageId = JsonTrees.id(info.path("Stage ID"));
        stage.attemptId = Math.max(0, info.path("Stage Attempt ID").asInt());
        stage.numTasks = Math.max(0, info.path("Number of Tasks").asInt());
        stage.name = JsonTrees.text(info.path("Stage Name"));
        stage.parentIds = JsonTrees.ids(info.path("Parent IDs"));
        stage.sqlId = sqlId(line);
        stage.resourceProfileId = info.path("Resource Profile Id").asInt();
        // A log has no shuffle ids, and two shuffles can be made of one RDD. Only a stage's own attempts are sure to
        // match.
        stage.shuffleId = stage.stageId;
        for (JsonNode rdd : info.path("RDD Info").valueStream().limit(MAX_RDDS).toList()) {
            Matcher scope = SCOPE_NAME.matcher(rdd.path("Scope").asText());
            stage.addRdd(
                    rdd.path("Name").asText(),
                    scope.find() ? scope.group(1) : null,
                    rdd.path("Barrier").asBoolean());
        }
        return stage;
    }

    static StageEnd stageEnd(JsonNode line) throws IOException {
        JsonNode info = line.path("Stage Info");
        StageEnd stage = new StageEnd();
        stage.time = JsonTrees.time(info.path("Completion Time"));
        stage.stageId = JsonTrees.id(info.path("Stage ID"));
        stage.attemptId = Math.max(0, info.path("Stage Attempt ID").asInt());
        stage.numTasks = Math.max(0, info.path("Number of Tasks").asInt());
        stage.error = JsonTrees.error(info.path("Failure Reason"));
        stage.failed = stage.error != null;
        return stage;
    }

    /** The totals of a finished stage's accumulators, by id. */
    static Map<Long, Long> totals(JsonNode line) {
        Map<Long, Long> totals = new HashMap<>();
        line.path("Stage Info")
                .path("Accumulables")
                .forEach(accumulable -> totals.put(
                        accumulable.path("ID").asLong(-1),
                        accumulable.path("Value").asLong(-1)));
        return totals;
    }

    static String name(JsonNode node) {
        return Strings.clip(node.asText(""), 200);
    }

    private static @Nullable Long sqlId(JsonNode line) {
        return JsonTrees.count(line.path("Properties").path("spark.sql.execution.id"));
    }
}
