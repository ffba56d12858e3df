package io.embertap.tuning.whatif;

import static io.embertap.protocol.TaskColumn.DURATION;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Sketch;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Random;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * A run's stages, to be run again on paper. Each waits for all that had ended when it really began, and then for as long
 * as the driver really took. That covers its parents, and the order that only the driver's code knows.
 */
public final class StageGraph {
    /** A stage with more waves of tasks than this has the earlier ones pressed into one. */
    private static final int MAX_WAVES = 8;

    private static final int MAX_DISTINCT_TASKS = 200;

    /** In order of submission. Times count from the run's start. */
    private final List<Node> nodes = new ArrayList<>();

    private final List<Node> byEnd;
    private final long coresFromMs;
    private final long actualMs;

    private static final class Node {
        long startMs;
        long endMs;
        int tasks;
        long workMs;
        long[] durations = {};

        /** How many stages, in order of their ends, it waits for. */
        int after;

        long driverMs;
        long simulatedEndMs;
    }

    private StageGraph(List<StageProfile> stages, long start, long end, long coresFrom) {
        actualMs = end - start;
        coresFromMs = Math.max(0, coresFrom - start);
        for (StageProfile stage : stages) {
            Node node = new Node();
            node.startMs = requireNonNull(stage.submissionTime) - start;
            node.endMs = Math.max(node.startMs + 1, requireNonNull(stage.completionTime) - start);
            node.tasks = (int) Math.min(Integer.MAX_VALUE, stage.totals.succeeded + stage.totals.failed);
            node.workMs = stage.totals.get(DURATION);
            node.durations = stage.sketches
                    .getOrDefault(DURATION.wireName, new Sketch())
                    .spread(Math.min(node.tasks, MAX_DISTINCT_TASKS));
            nodes.add(node);
        }
        nodes.sort(Comparator.comparingLong(node -> node.startMs));
        byEnd = nodes.stream()
                .sorted(Comparator.comparingLong(node -> node.endMs))
                .toList();
        int ended = 0;
        for (Node node : nodes) {
            while (ended < byEnd.size() && byEnd.get(ended).endMs <= node.startMs) {
                ended++;
            }
            node.after = ended;
            node.driverMs = node.startMs - (ended == 0 ? 0 : byEnd.get(ended - 1).endMs);
        }
    }

    /** Returns null unless every stage is known. A run that goes on is taken up to its oldest running stage. */
    public static @Nullable StageGraph of(Profile profile) {
        RunProfile run = profile.run();
        List<StageProfile> stages = profile.stages();
        long end = stages.stream()
                .filter(stage -> stage.status == Status.RUNNING && stage.submissionTime != null)
                .mapToLong(stage -> requireNonNull(stage.submissionTime))
                .reduce(requireNonNullElse(run.endTime, run.appTime), Math::min);
        List<StageProfile> finished = stages.stream()
                .filter(stage ->
                        stage.submissionTime != null && stage.completionTime != null && stage.completionTime <= end)
                .filter(stage -> stage.totals.succeeded + stage.totals.failed > 0)
                .toList();
        if (finished.isEmpty()
                || stages.size() < run.stages.started
                || run.losses.tasks + run.losses.batches > 0
                || run.peakCores == 0
                || end <= run.key.startTime) {
            return null;
        }
        long coresFrom = profile.executors().stream()
                .map(executor -> executor.addTime)
                .filter(Objects::nonNull)
                .min(Long::compare)
                .orElse(run.key.startTime);
        return new StageGraph(finished, run.key.startTime, end, coresFrom);
    }

    public long actualMs() {
        return actualMs;
    }

    /** What so many cores would cost, held from when the first executor came until a run of that length ends. */
    public long coreTimeMs(int cores, long durationMs) {
        return cores * Math.max(0, durationMs - coresFromMs);
    }

    /** Returns the run's length with so many tasks at a time, earlier stages going first as in Spark's default. */
    public long simulate(int slots) {
        PriorityQueue<Long> freeAt = new PriorityQueue<>(Collections.nCopies(slots, coresFromMs));
        long waitedFor = 0;
        int counted = 0;
        long lastEndMs = 0;
        for (Node node : nodes) {
            for (; counted < node.after; counted++) {
                waitedFor = Math.max(waitedFor, byEnd.get(counted).simulatedEndMs);
            }
            node.simulatedEndMs = waitedFor + node.driverMs;
            for (long duration : tasksOf(node, slots)) {
                long endMs = Math.max(freeAt.remove(), waitedFor + node.driverMs) + duration;
                freeAt.add(endMs);
                node.simulatedEndMs = Math.max(node.simulatedEndMs, endMs);
            }
            lastEndMs = Math.max(lastEndMs, node.simulatedEndMs);
        }
        return lastEndMs + Math.max(0, actualMs - byEnd.get(byEnd.size() - 1).endMs);
    }

    /** The order of the real tasks is not kept. The longest goes first, as the one that warms up a JVM does. */
    private static long[] tasksOf(Node node, int slots) {
        int count = (int) Math.min(node.tasks, (long) MAX_WAVES * slots);
        long[] tasks = new long[count];
        long longest = node.durations[node.durations.length - 1];
        int others = Math.max(1, node.durations.length - 1);
        for (int task = 1; task < count; task++) {
            tasks[task] = node.durations[(int) ((task - 0.5) * others / (count - 1))];
        }
        Random order = new Random(count);
        for (int task = count - 1; task > 1; task--) {
            ArrayUtils.swap(tasks, task, 1 + order.nextInt(task));
        }
        tasks[0] = longest;
        // What is left of the real sum belongs to failed tasks and to those not drawn. The first waves take it.
        long rest = node.workMs - Arrays.stream(tasks).sum();
        int takers = count < node.tasks ? Math.min(count - 1, slots) : count - 1;
        for (int task = 1; task <= takers; task++) {
            tasks[task] = Math.max(0, tasks[task] + rest / takers);
        }
        return tasks;
    }
}
