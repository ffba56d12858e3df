package io.embertap.listener;

import io.embertap.driver.config.Sizes;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.Traces;
import io.embertap.listener.shuffle.RowChecksums;
import io.embertap.listener.support.Getter;
import io.embertap.protocol.Environment;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.ResourceProfileAdded;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.Strings;
import io.embertap.protocol.TaskFailure;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.FetchFailed;
import org.apache.spark.TaskEndReason;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.resource.ExecutorResourceRequest;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.resource.TaskResourceRequest;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.apache.spark.storage.RDDInfo;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Copies scalars out of Spark's core events. Text is cut here and scrubbed later, on the sender's thread. */
final class LifecycleEvents {
    private static final int MAX_IDS = 1000;
    private static final int MAX_RDDS = 50;
    private static final int MAX_WARNINGS = 20;

    private static final Pattern SQL_ID = Pattern.compile("\\d{1,18}");
    private static final Getter STAGE_IDS = Getter.of(SparkListenerJobStart.class, "stageIds");
    private static final Getter PARENT_IDS = Getter.of(StageInfo.class, "parentIds");
    private static final Getter RDD_INFOS = Getter.of(StageInfo.class, "rddInfos");

    private LifecycleEvents() {}

    static Environment environment(Map<String, String> settings, List<String> warnings) {
        Environment environment = new Environment();
        environment.settings = settings;
        environment.warnings.addAll(warnings.subList(0, Math.min(warnings.size(), MAX_WARNINGS)));
        environment.javaVersion = System.getProperty("java.version");
        environment.scalaVersion = scala.util.Properties.versionNumberString();
        environment.driverHeapBytes = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-Xmx"))
                .reduce((earlier, later) -> later)
                .map(option -> Sizes.parseBytes(option.substring("-Xmx".length()), 1))
                .orElse(null);
        return environment;
    }

    static ResourceProfileAdded resourceProfile(ResourceProfile profile) {
        TaskResourceRequest cpus = profile.taskResourcesJMap().get("cpus");
        return ResourceProfileAdded.of(
                profile.id(),
                name -> {
                    ExecutorResourceRequest request =
                            profile.executorResourcesJMap().get(name);
                    return request == null ? null : request.amount();
                },
                cpus == null ? null : cpus.amount());
    }

    static ExecutorAdded executorAdded(SparkListenerExecutorAdded event) {
        ExecutorInfo info = event.executorInfo();
        ExecutorAdded added = new ExecutorAdded();
        added.time = event.time();
        added.executorId = event.executorId();
        added.host = info.executorHost();
        added.cores = info.totalCores();
        added.resourceProfileId = info.resourceProfileId();
        Option<ResourceInformation> gpus = info.resourcesInfo().get("gpu");
        added.gpus = gpus.isDefined() ? gpus.get().addresses().length : 0;
        return added;
    }

    static ExecutorRemoved executorRemoved(SparkListenerExecutorRemoved event) {
        ExecutorRemoved removed = new ExecutorRemoved();
        removed.time = event.time();
        removed.executorId = event.executorId();
        removed.reason = Traces.shortenOrNull(event.reason());
        return removed;
    }

    static JobStart jobStart(SparkListenerJobStart event) {
        JobStart job = new JobStart();
        job.time = event.time();
        job.jobId = event.jobId();
        job.stageIds = STAGE_IDS.list(event, Integer.class, MAX_IDS);
        job.sqlId = sqlId(event.properties());
        job.description = cut(property(event.properties(), "spark.job.description"));
        return job;
    }

    static JobEnd jobEnd(SparkListenerJobEnd event) {
        JobEnd job = new JobEnd();
        job.time = event.time();
        job.jobId = event.jobId();
        if (event.jobResult() instanceof JobFailed) {
            job.fail(Traces.shortenOrNull(
                    ((JobFailed) event.jobResult()).exception().getMessage()));
        }
        return job;
    }

    static StageStart stageStart(SparkListenerStageSubmitted event) {
        StageInfo info = event.stageInfo();
        StageStart stage = new StageStart();
        stage.time = (Long) orNull(info.submissionTime());
        stage.stageId = info.stageId();
        stage.attemptId = info.attemptNumber();
        stage.numTasks = info.numTasks();
        stage.name = cut(info.name());
        stage.parentIds = PARENT_IDS.list(info, Integer.class, MAX_IDS);
        stage.sqlId = sqlId(event.properties());
        stage.shuffleId = (Integer) orNull(info.shuffleDepId());
        stage.resourceProfileId = info.resourceProfileId();
        for (RDDInfo rdd : RDD_INFOS.list(info, RDDInfo.class, MAX_RDDS)) {
            stage.addRdd(rdd.name(), rdd.scope().isDefined() ? rdd.scope().get().name() : null, rdd.isBarrier());
        }
        return stage;
    }

    static StageEnd stageEnd(StageInfo info) {
        StageEnd stage = new StageEnd();
        stage.time = (Long) orNull(info.completionTime());
        stage.stageId = info.stageId();
        stage.attemptId = info.attemptNumber();
        stage.numTasks = info.numTasks();
        stage.failed = info.failureReason().isDefined();
        stage.error = Traces.shortenOrNull(orNull(info.failureReason()));
        if (info.shuffleDepId().isDefined()) {
            stage.changedMaps =
                    RowChecksums.changedMaps((Integer) info.shuffleDepId().get());
        }
        return stage;
    }

    static TaskFailure taskFailure(SparkListenerTaskEnd event) {
        TaskFailure failure = new TaskFailure();
        failure.stageId = event.stageId();
        failure.stageAttemptId = event.stageAttemptId();
        failure.taskId = event.taskInfo().taskId();
        failure.executorId = event.taskInfo().executorId();
        TaskEndReason reason = event.reason();
        failure.cause = reason instanceof ExceptionFailure
                ? ((ExceptionFailure) reason).className()
                : reason.getClass().getSimpleName().replace("$", "");
        failure.serverId = reason instanceof FetchFailed && ((FetchFailed) reason).bmAddress() != null
                ? ((FetchFailed) reason).bmAddress().executorId()
                : null;
        failure.durationMs =
                Math.max(0, event.taskInfo().finishTime() - event.taskInfo().launchTime());
        failure.message = Traces.shortenOrNull(((TaskFailedReason) reason).toErrorString());
        return failure;
    }

    static @Nullable String cut(@Nullable String text) {
        return text == null ? null : Strings.clip(text, Scrubber.INPUT_LIMIT);
    }

    static <T> @Nullable T orNull(Option<T> option) {
        return option.isDefined() ? option.get() : null;
    }

    private static @Nullable Long sqlId(@Nullable Properties properties) {
        String id = property(properties, "spark.sql.execution.id");
        return id != null && SQL_ID.matcher(id).matches() ? Long.valueOf(id) : null;
    }

    private static @Nullable String property(@Nullable Properties properties, String key) {
        return properties == null ? null : properties.getProperty(key);
    }
}
