package io.embertap.tuning.tasks;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_RECORDS;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.StageProfile;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds tasks that were slow without having more to do, and the host behind them if there is one. */
public final class Stragglers implements TuningRule {
    private static final int MIN_TASKS = 8;
    private static final long MIN_SLOW_MS = 10_000;
    private static final int FACTOR_ON_ONE_HOST = 3;
    private static final int FACTOR_ALONE = 10;
    private static final long MIN_ALONE_MS = 60_000;
    private static final int MIN_ON_ONE_HOST = 3;
    private static final double MAX_DATA_FACTOR = 1.5;
    private static final String SPECULATE = "If its tasks are safe to run twice, set spark.speculation=true.";

    private record Straggler(TunedStage stage, StageProfile.SlowTask task, String host) {
        long medianMs() {
            return stage.median(EXECUTOR_RUN_TIME);
        }

        String describe() {
            return "of " + stage.name() + " ran " + Words.duration(task.executorRunTime()) + " against a median of "
                    + Words.duration(medianMs()) + ", with no more data.";
        }

        Evidence evidence() {
            return stage.evidence()
                    .with("host", host)
                    .with("executorId", task.executorId())
                    .with("slowestTaskMs", task.executorRunTime())
                    .with("slowestTaskGcMs", task.jvmGcTime())
                    .with("medianTaskMs", medianMs());
        }
    }

    @Override
    public void judge(TunedRun run, Advice advice) {
        Map<String, String> hosts = new HashMap<>();
        run.executors.forEach(executor -> hosts.put(executor.executorId, requireNonNullElse(executor.host, "")));
        List<Straggler> all = run.heavyStages().stream()
                .filter(stage -> stage.tasks >= MIN_TASKS)
                .flatMap(stage -> stage.stage.slowTasks.stream()
                        .filter(task -> straggles(stage, task))
                        .map(task -> new Straggler(stage, task, hosts.getOrDefault(task.executorId(), ""))))
                .toList();
        List<Straggler> onOneHost = all.stream()
                .collect(Collectors.groupingBy(Straggler::host, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of());
        if (onOneHost.size() >= Math.max(MIN_ON_ONE_HOST, 0.8 * all.size())
                && ranAMinority(run, onOneHost.get(0).host)) {
            Straggler first = onOneHost.get(0);
            advice.report(
                    FindingType.SLOW_HOST,
                    onOneHost.size() + " of the " + all.size() + " slowest tasks ran on " + first.host + ". One "
                            + first.describe(),
                    first.evidence().with("slowTasksOnHost", onOneHost.size()).with("slowTasks", all.size()),
                    "Check that host's disks, network and other tenants, or drain it. " + SPECULATE);
            return;
        }
        all.stream()
                .filter(each -> each.task.executorRunTime() >= Math.max(MIN_ALONE_MS, FACTOR_ALONE * each.medianMs()))
                .findFirst()
                .ifPresent(first -> advice.report(
                        FindingType.STRAGGLING_TASKS,
                        "A task " + first.describe(),
                        first.evidence(),
                        "Look in that task's log for a slow read, a slow call or rows that cost more than others. "
                                + SPECULATE));
    }

    private static boolean straggles(TunedStage stage, StageProfile.SlowTask task) {
        long bytes = stage.median(INPUT_BYTES) + stage.median(SHUFFLE_READ_BYTES);
        long records = stage.median(INPUT_RECORDS) + stage.median(SHUFFLE_READ_RECORDS);
        // With nothing read, nothing shows that the tasks had the same to do.
        return bytes + records > 0
                && task.executorRunTime() >= Math.max(MIN_SLOW_MS, FACTOR_ON_ONE_HOST * stage.median(EXECUTOR_RUN_TIME))
                && task.inputBytes() + task.shuffleReadBytes() <= MAX_DATA_FACTOR * bytes
                && task.recordsRead() <= MAX_DATA_FACTOR * records;
    }

    private static boolean ranAMinority(TunedRun run, String host) {
        long there = run.executors.stream()
                .filter(executor -> host.equals(executor.host))
                .mapToLong(executor -> executor.totals.succeeded)
                .sum();
        return there > 0 && 2 * there < run.profile.run().totals.succeeded;
    }
}
