package io.embertap.driver.plan;

import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.Strings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One operator of a physical plan, as Spark describes it to listeners. */
public final class PlanNode {
    /** A plan is cut off after this many operators, which also bounds the recursion over it. */
    public static final int MAX_NODES = 2000;

    private static final int MAX_SENT = 300;
    private static final int MAX_NAME_LENGTH = 80;
    private static final int MAX_DETAIL_LENGTH = 600;
    private static final Pattern WRAPPER = Pattern.compile(
            "AdaptiveSparkPlan|WholeStageCodegen.*|InputAdapter|\\w*QueryStage|Photon(?:Result|ShuffleMap)Stage|CometSinkPlaceHolder");

    final String name;
    final String text;
    final int depth;
    final @Nullable String location;
    final Map<String, Metric> metrics = new HashMap<>();

    public PlanNode(String name, String text, int depth, @Nullable String location) {
        this.name = Strings.clip(name, MAX_DETAIL_LENGTH);
        this.text = Strings.clip(text, Scrubber.INPUT_LIMIT);
        this.depth = depth;
        this.location = location == null ? null : Strings.clip(location, MAX_DETAIL_LENGTH);
    }

    /** Whether a node of this name does no work, and only groups others. */
    public static boolean isWrapper(String name) {
        return WRAPPER.matcher(name).matches();
    }

    /** Keeps the metric only if it is one that costs are made of. */
    public void addMetric(String metricName, long accumulatorId, String type) {
        if (NodeCosts.METRICS.contains(metricName)) {
            metrics.put(metricName, new Metric(accumulatorId, type.equals("nsTiming")));
        }
    }

    long textBytes() {
        return 2L * (name.length() + text.length() + (location == null ? 0 : location.length()));
    }

    /** Fills in a start event's plan, from operators that have parents before their children. */
    public static void describe(List<PlanNode> plan, SqlStart start, boolean withDetails) {
        start.planTruncated = plan.size() > MAX_SENT;
        for (PlanNode node : plan.subList(0, Math.min(plan.size(), MAX_SENT))) {
            SqlStart.Operator operator = new SqlStart.Operator();
            operator.name = Strings.clip(node.name, MAX_NAME_LENGTH);
            operator.depth = node.depth;
            operator.detail = withDetails ? Strings.clip(node.text, MAX_DETAIL_LENGTH) : null;
            start.plan.add(operator);
        }
    }

    static final class Metric {
        final long id;
        final boolean nanos;

        Metric(long id, boolean nanos) {
            this.id = id;
            this.nanos = nanos;
        }
    }
}
