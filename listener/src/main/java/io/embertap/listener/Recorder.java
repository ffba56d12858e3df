package io.embertap.listener;

import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.plan.CostTracker;
import io.embertap.driver.text.TextMode;
import io.embertap.listener.exit.Program;
import io.embertap.listener.flame.TaskSampler;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.seal.SealTallies;
import io.embertap.listener.send.EventBuffer;
import io.embertap.listener.send.Sender;
import io.embertap.listener.shuffle.DigestAccumulator;
import io.embertap.listener.support.BoundedMap;
import io.embertap.listener.support.Getter;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.PartsInUse;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskOutcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.spark.executor.ExecutorMetrics;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerResourceProfileAdded;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Copies each of Spark's events into the buffer, and keeps the state that heartbeats report. */
public final class Recorder {
    /** The most that all flushes together may hold up Spark's stop. */
    private static final long STOP_BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(1600);

    /** What the JVM's exit may take on top of that. Both leave room within 3 s for a busy JVM to end our threads. */
    private static final long EXIT_BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(800);

    private static final Getter EXIT_CODE = Getter.of(SparkListenerApplicationEnd.class, "exitCode");

    private final Program program = Program.get();
    private final ListenerSettings settings;
    private final AppInfo app;
    private final EventBuffer buffer;
    private final Heartbeats heartbeats;
    private final SchedulerState scheduler;
    private final TaskProgress progress;
    private final Sender sender;
    private final AppLink link;
    private final List<String> mistakes;
    private final LateSecrets secrets;
    private final IntegrityEvents integrity;
    private final SealTallies seals;
    private final CostTracker costs = new CostTracker();
    private final Map<Integer, Long> executionOfStage = new BoundedMap<>();
    private final TaskRow row;
    private final MemoryPeaks memory = new MemoryPeaks();

    private long eventAt;
    private boolean identified;
    private boolean ended;
    private long stageEndedAt = System.nanoTime();
    private final AtomicLong stopBudgetNanos = new AtomicLong(STOP_BUDGET_NANOS);

    Recorder(
            ListenerSettings settings,
            AppInfo app,
            EventBuffer buffer,
            Heartbeats heartbeats,
            Sender sender,
            AppLink link,
            LateSecrets secrets,
            List<String> mistakes) {
        this.secrets = secrets;
        this.settings = settings;
        this.app = app;
        this.buffer = buffer;
        this.heartbeats = heartbeats;
        this.scheduler = heartbeats.scheduler;
        this.progress = heartbeats.progress;
        this.sender = sender;
        this.link = link;
        this.mistakes = mistakes;
        row = new TaskRow(RapidsPlugin.isLoaded(settings.spark));
        integrity = new IntegrityEvents(app, buffer::addDetail);
        seals = new SealTallies(buffer::addDetail);
    }

    public void applicationStart(SparkListenerApplicationStart event) {
        identify(
                event.appId().isDefined() ? event.appId().get() : app.name,
                event.appAttemptId().isDefined() ? event.appAttemptId().get() : null,
                event.time());
    }

    public void applicationEnd(SparkListenerApplicationEnd event) {
        ended = true;
        identifyFromSettings();
        memory.drainAll(buffer::addDetail);
        if (link.parts().flames) {
            awaitLastStacks();
        }
        ApplicationEnd end = new ApplicationEnd();
        end.time = event.time();
        Option<?> exitCode = (Option<?>) EXIT_CODE.get(event);
        end.exitCode = exitCode == null ? null : (Integer) LifecycleEvents.orNull(exitCode);
        end.exitFollows = program.isBatch() ? true : null;
        program.catchUncaught();
        buffer.add(end);
        sender.finish();
    }

    public void executorAdded(SparkListenerExecutorAdded event) {
        ExecutorAdded added = LifecycleEvents.executorAdded(event);
        scheduler.executorAdded(added.executorId, added.cores, added.resourceProfileId);
        buffer.add(added);
        PartsInUse one = new PartsInUse();
        one.executors = 1;
        link.count(one);
    }

    public void resourceProfileAdded(SparkListenerResourceProfileAdded event) {
        // The first only repeats the app's settings.
        if (event.resourceProfile().id() != 0) {
            buffer.addDetail(LifecycleEvents.resourceProfile(event.resourceProfile()));
        }
    }

    public void executorRemoved(SparkListenerExecutorRemoved event) {
        scheduler.executorRemoved(event.executorId());
        progress.executorRemoved(event.executorId());
        memory.drain(event.executorId(), buffer::addDetail);
        memory.forget(event.executorId());
        buffer.add(LifecycleEvents.executorRemoved(event));
    }

    public void executorMetrics(SparkListenerExecutorMetricsUpdate event) {
        scala.collection.Iterator<ExecutorMetrics> updates =
                event.executorUpdates().valuesIterator();
        while (updates.hasNext()) {
            observeMemory(event.execId(), updates.next());
        }
        memory.drain(event.execId(), buffer::addDetail);
        if (scheduler.hasExecutor(event.execId())) {
            progress.heartbeat(event);
        }
    }

    public void jobStart(SparkListenerJobStart event) {
        identifyFromSettings();
        secrets.note(null);
        buffer.add(LifecycleEvents.jobStart(event));
        program.goesOn(System.currentTimeMillis() - event.time());
        program.catchUncaught();
        heartbeats.driver.jobStarted(eventAt);
    }

    public void jobEnd(SparkListenerJobEnd event) {
        buffer.add(LifecycleEvents.jobEnd(event));
        heartbeats.driver.moved(eventAt);
    }

    public void stageSubmitted(SparkListenerStageSubmitted event) {
        StageInfo stage = event.stageInfo();
        // Spark leaves the time out only of a stage with nothing to run.
        long time = stage.submissionTime().isDefined()
                ? (Long) stage.submissionTime().get()
                : Long.MAX_VALUE;
        // Without dynamic allocation, a stage's own profile can only size its tasks, which run on the default
        // executors.
        int profile = settings.spark.flag("spark.dynamicAllocation.enabled", false) ? stage.resourceProfileId() : 0;
        scheduler.stageSubmitted(stage.stageId(), stage.attemptNumber(), stage.numTasks(), profile, time);
        progress.stageSubmitted(stage.stageId(), event.properties());
        StageStart start = LifecycleEvents.stageStart(event);
        buffer.add(start);
        if (start.sqlId != null) {
            executionOfStage.put(start.stageId, start.sqlId);
        }
        integrity.stageSubmitted(start, event.properties());
        seals.stageSubmitted(start.stageId, start.sqlId);
    }

    public void stageCompleted(SparkListenerStageCompleted event) {
        scheduler.stageCompleted(event.stageInfo().stageId());
        stageEndedAt = System.nanoTime();
        progress.stageCompleted(event.stageInfo().stageId());
        buffer.add(LifecycleEvents.stageEnd(event.stageInfo()));
        seals.stageCompleted(event.stageInfo());
        Long sqlId = executionOfStage.remove(event.stageInfo().stageId());
        if (sqlId != null) {
            costs.stageEnded(sqlId, event.stageInfo().stageId(), id -> SqlEvents.total(event.stageInfo(), id));
            integrity.stageCompleted(sqlId, event.stageInfo());
        }
    }

    public void taskStart(SparkListenerTaskStart event) {
        scheduler.taskStarted(event.stageId(), event.stageAttemptId(), eventAt);
        progress.taskStarted(eventAt);
    }

    public void taskEnd(SparkListenerTaskEnd event) {
        TaskInfo task = event.taskInfo();
        TaskOutcome outcome = TaskRow.outcome(event.reason());
        scheduler.taskEnded(event.stageId(), event.stageAttemptId(), task.index(), outcome, eventAt);
        progress.taskEnded(task.executorId(), task.taskId(), eventAt);
        buffer.addTask(task.executorId(), row.fill(event, outcome));
        if (outcome == TaskOutcome.SUCCEEDED) {
            DigestAccumulator.collect(event.taskMetrics(), buffer::addDetail);
            seals.taskSucceeded(event);
        } else if (outcome != TaskOutcome.KILLED) {
            buffer.addDetail(LifecycleEvents.taskFailure(event));
        }
        if (event.taskExecutorMetrics() != null) {
            observeMemory(task.executorId(), event.taskExecutorMetrics());
        }
    }

    /** Picks by package name, so that Spark SQL's classes are never loaded in an app that lacks them. */
    public void otherEvent(SparkListenerEvent event) {
        String type = event.getClass().getName();
        Event copied = null;
        if (type.startsWith("org.apache.spark.sql.execution.ui.")) {
            secrets.note(SqlEvents.session(event));
            copied = SqlEvents.copy(event, settings.text == TextMode.PLAIN, costs);
        } else if (type.startsWith("org.apache.spark.sql.streaming.")) {
            copied = StreamingEvents.copy(event);
        }
        if (copied != null) {
            buffer.add(copied);
        }
        if (copied instanceof SqlStart || copied instanceof SqlEnd) {
            program.catchUncaught();
            heartbeats.driver.moved(eventAt);
        }
        if (copied instanceof SqlEnd) {
            long sqlId = ((SqlEnd) copied).sqlId;
            // A stage that outlives its query, as a cancelled one does, would wait for an end that has been.
            executionOfStage.values().removeIf(execution -> execution == sqlId);
            SqlCosts report = costs.end(sqlId);
            if (report != null) {
                buffer.addDetail(report);
            }
            integrity.executionEnded((SqlEnd) copied, event);
            seals.executionEnded(sqlId, event);
        }
    }

    public void beforeEvent() {
        eventAt = heartbeats.busDelivered();
    }

    /** The JVM may exit as soon as Spark's bus is empty, so each event from the end on is flushed before returning. */
    public void afterEvent() {
        if (ended && stopBudgetNanos.get() > 0) {
            long start = System.nanoTime();
            sender.flush(stopBudgetNanos.get());
            stopBudgetNanos.addAndGet(start - System.nanoTime());
        }
    }

    /** Runs in a shutdown hook, beside that in which Spark stops a context that is still open. */
    private void programExit(Supplier<ProgramExit> exit) {
        long deadline = System.nanoTime() + EXIT_BUDGET_NANOS + Math.max(0, stopBudgetNanos.get());
        buffer.add(exit.get());
        sender.resume();
        sender.flush(deadline - System.nanoTime());
    }

    public void countFault() {
        heartbeats.countFault();
    }

    /** An app often ends right after its last stage, whose stacks are then still on their way from the executors. */
    private void awaitLastStacks() {
        long waitNanos = stageEndedAt + TimeUnit.MILLISECONDS.toNanos(TaskSampler.SETTLE_MS) - System.nanoTime();
        try {
            TimeUnit.NANOSECONDS.sleep(waitNanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        stopBudgetNanos.addAndGet(-Math.max(0, waitNanos));
        link.forwardStacks();
    }

    /** Metrics can arrive after their executor's removal, and must not bring its entry back. */
    private void observeMemory(String executorId, ExecutorMetrics metrics) {
        if (MemoryPeaks.isMeasured(metrics) && (executorId.equals("driver") || scheduler.hasExecutor(executorId))) {
            memory.observe(executorId, metrics);
        }
    }

    /** A listener that was added to a running context never sees the start event. */
    private void identifyFromSettings() {
        if (!identified) {
            identify(
                    settings.spark.textOr("spark.app.id", "unknown"),
                    settings.spark.text("spark.app.attempt.id"),
                    settings.spark.number("spark.app.startTime", System.currentTimeMillis()));
        }
    }

    private void identify(String appId, @Nullable String attempt, long startTime) {
        if (identified) {
            return;
        }
        identified = true;
        ApplicationStart start = new ApplicationStart();
        start.app = app;
        buffer.add(start);
        buffer.add(LifecycleEvents.environment(settings.all, mistakes));
        RunKey run = RunKey.of(settings.cluster, appId, attempt, startTime);
        link.run = run;
        sender.identify(run);
        program.onExit(this::programExit);
    }
}
