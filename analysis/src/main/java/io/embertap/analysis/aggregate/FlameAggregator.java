package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Transaction;
import io.embertap.profile.Flames;
import io.embertap.protocol.StackSamples;
import io.embertap.protocol.StackTree;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps a run's flame graphs: the driver's, the latest stages' and the heaviest. */
final class FlameAggregator {
    private static final int MAX_GRAPHS = 50;
    private static final int LATEST = 20;
    private static final Pattern PYTHON_RUNNER =
            Pattern.compile("org\\.apache\\.spark\\.(?:api|sql\\.execution)\\.python\\..*");
    private static final Pattern NEUTRAL = Pattern.compile("(?:java|jdk|sun|scala|org\\.apache\\.arrow)\\..*");
    private static final Pattern SOCKET = Pattern.compile("(?:sun\\.nio\\.ch|java\\.net)\\..*");

    private FlameAggregator() {}

    static void add(Transaction rows, String runId, StackSamples more) {
        String name = more.stageId == null ? Flames.DRIVER : String.valueOf(more.stageId);
        StackTree tree = new StackTree();
        StackSamples before = rows.get(RunTables.STACKS, runId + "/" + name);
        if (before != null) {
            tree.add(before);
        }
        tree.add(more);
        StackSamples stacks = rows.put(RunTables.STACKS, runId + "/" + name, tree.pack(more.stageId));

        List<Flames.Graph> graphs = rows.edit(RunTables.FLAMES, runId, Flames::new).graphs;
        graphs.removeIf(graph -> graph.name().equals(name));
        graphs.add(summary(name, stacks));
        if (graphs.size() > MAX_GRAPHS) {
            Flames.Graph lightest = Collections.min(
                    graphs.subList(0, graphs.size() - LATEST),
                    Comparator.comparing((Flames.Graph graph) -> graph.name().equals(Flames.DRIVER))
                            .thenComparingLong(Flames.Graph::samples));
            graphs.remove(lightest);
            rows.delete(RunTables.STACKS, runId + "/" + lightest.name());
        }
    }

    private static Flames.Graph summary(String name, StackSamples stacks) {
        Map<String, Long> own = new TreeMap<>();
        for (int node = 0; node < stacks.names.length; node++) {
            own.merge(stacks.frames.get(stacks.names[node]), stacks.samples[node], Long::sum);
        }
        own.remove(StackTree.TRIMMED);
        long samples = Arrays.stream(stacks.samples).sum();
        return own.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(hottest ->
                        new Flames.Graph(name, samples, hottest.getKey(), hottest.getValue(), waitingForPython(stacks)))
                .orElseGet(() -> new Flames.Graph(name, samples, null, 0, 0));
    }

    /** Counts the stacks that start a worker, or end in a socket with only the runtime between it and Spark's Python runner. */
    private static long waitingForPython(StackSamples stacks) {
        boolean[] underRunner = new boolean[StackTree.MAX_DEPTH + 2];
        boolean[] starting = new boolean[underRunner.length];
        long waiting = 0;
        for (int node = 0; node < stacks.names.length; node++) {
            String frame = stacks.frames.get(stacks.names[node]);
            int depth = stacks.depths[node];
            underRunner[depth + 1] = PYTHON_RUNNER.matcher(frame).matches()
                    || (underRunner[depth] && NEUTRAL.matcher(frame).matches());
            starting[depth + 1] = starting[depth] || frame.equals("org.apache.spark.SparkEnv.createPythonWorker");
            boolean waits = starting[depth + 1]
                    || (underRunner[depth + 1] && SOCKET.matcher(frame).matches());
            waiting += waits ? stacks.samples[node] : 0;
        }
        return waiting;
    }
}
