package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.ClusterDetail;
import io.embertap.capacity.Amounts;
import io.embertap.capacity.ClusterSummary;
import io.embertap.capacity.Margin;
import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.Finding;
import io.embertap.finding.Words;
import io.embertap.fleet.Fleet;
import io.embertap.protocol.ClusterManager;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who holds and who waits in a watched cluster, and how near a deadlock is. */
public final class ClusterPage {
    private static final int MAX_FINDINGS = 20;

    public final ClusterDetail cluster;
    public final List<Finding> findings;

    public ClusterPage(ClusterDetail cluster, Fleet fleet) {
        this.cluster = cluster;
        findings = fleet
                .findings()
                .all(finding -> finding.state() == Finding.State.FIRING
                        && finding.cluster().equals(cluster.name())
                        && Stream.of(
                                        FindingType.SCHEDULING_DEADLOCK,
                                        FindingType.DEADLOCK_RISK,
                                        FindingType.EXECUTOR_STARVATION,
                                        FindingType.APP_NOT_STARTED)
                                .anyMatch(finding::is))
                .stream()
                .limit(MAX_FINDINGS)
                .toList();
    }

    static DataTable list(List<ClusterDetail> clusters, Frame frame) {
        return new DataTable(
                List.of("Cluster", "Watch", "Nodes", "Holding", "Waiting", "Deadlock"),
                clusters.stream()
                        .map(cluster -> new DataTable.Entry(
                                cluster.name(),
                                cluster.latest() == null
                                        ? ""
                                        : cluster.latest().manager().id() + ", "
                                                + frame.ago(cluster.latest().time()),
                                List.of(),
                                List.of(
                                        cluster.watch(),
                                        PageFormat.orDash(cluster.latest(), seen -> PageFormat.count(seen.nodes())),
                                        PageFormat.orDash(
                                                cluster.latest(), seen -> PageFormat.count(seen.holdingApps())),
                                        PageFormat.orDash(
                                                cluster.latest(), seen -> PageFormat.count(seen.waitingApps())),
                                        PageFormat.orDash(cluster.latest(), seen -> inBrief(seen.margin()))),
                                frame.cluster(cluster.name())))
                        .toList(),
                "");
    }

    public List<Stat> stats(Frame frame) {
        ClusterSummary seen = cluster.latest();
        boolean failing = frame.failingWatches().containsKey(cluster.name());
        Stat watch = new Stat(
                "Watch",
                cluster.watch(),
                seen == null ? "nothing read yet" : "read " + frame.ago(seen.time()),
                failing ? "warning" : "");
        if (seen == null) {
            return List.of(watch);
        }
        Margin margin = seen.margin();
        return List.of(
                watch,
                new Stat("Nodes", PageFormat.count(seen.nodes()), amounts(seen.size())),
                new Stat(
                        "Holding",
                        PageFormat.count(seen.holdingApps()),
                        seen.free().isEmpty() ? "" : amounts(seen.free()) + " free"),
                new Stat("Waiting", PageFormat.count(seen.waitingApps()), "for a driver or a first executor"),
                new Stat(
                        "Deadlock",
                        inBrief(margin),
                        margin == null ? "" : PageFormat.count(margin.mostAtOnce()) + " at once so far",
                        margin != null && margin.atRisk() ? "warning" : ""));
    }

    public static String inFull(@Nullable Margin margin) {
        if (margin == null) {
            return "No number of the apps seen in the last two days can deadlock this cluster by starting together.";
        }
        return PageFormat.count(margin.deadlockAt()) + " drivers of " + amounts(margin.driver())
                + " that start together can leave no room "
                + (margin.limit().equals(Margin.NODES) ? "on the nodes" : "in " + margin.limit())
                + " for an executor of "
                + amounts(margin.executor()) + ". Of apps that large, it has run "
                + PageFormat.count(margin.mostAtOnce())
                + " at once in the last two days. "
                + (margin.preventedBy() == null
                        ? "Nothing prevents a deadlock."
                        : "A deadlock is prevented by " + margin.preventedBy() + ".");
    }

    public static DataTable waiting(ClusterSummary seen, Frame frame) {
        return new DataTable(
                List.of("App", "Submitted", "Holds", "Waits for"),
                seen.waiting().stream()
                        .map(app -> row(
                                app,
                                frame,
                                PageFormat.sentence(
                                        app.waitsFor() + " of " + amounts(requireNonNullElse(app.needs(), Map.of())))))
                        .toList(),
                DataTable.some(seen.waiting().size(), seen.waitingApps(), "the oldest"));
    }

    public static DataTable holding(ClusterSummary seen, Frame frame) {
        return new DataTable(
                List.of("App", "Submitted", "Holds", "Wants"),
                seen.holding().stream()
                        .map(app -> row(app, frame, app.needs() == null ? "–" : "More executors"))
                        .toList(),
                DataTable.some(seen.holding().size(), seen.holdingApps(), "the largest")
                        + (seen.manager() == ClusterManager.STANDALONE
                                ? " A standalone master shows only what drivers hold."
                                : ""));
    }

    public static DataTable limits(ClusterSummary seen) {
        return new DataTable(
                List.of("Limit", "Allows", "Free"),
                seen.limits().stream()
                        .map(limit -> new DataTable.Entry(
                                limit.name(),
                                limit.queue(),
                                List.of(),
                                List.of(amounts(limit.size()), amounts(limit.free()))))
                        .toList(),
                "");
    }

    private static DataTable.Entry row(ClusterSummary.ClusterApp app, Frame frame, String wants) {
        return new DataTable.Entry(
                requireNonNullElse(app.name(), app.appId()),
                Stream.of(app.name() == null ? null : app.appId(), app.queue(), app.schedulerSays())
                        .filter(part -> part != null && !part.isEmpty())
                        .collect(Collectors.joining(" · ")),
                List.of(),
                List.of(frame.ago(app.submitTime()), amounts(app.holds()), wants),
                app.runId() == null ? null : frame.app(app.runId()));
    }

    private static String inBrief(@Nullable Margin margin) {
        return margin == null
                ? "none in sight"
                : margin.preventedBy() == null
                        ? "at " + PageFormat.count(margin.deadlockAt()) + " drivers"
                        : "prevented";
    }

    private static String amounts(Map<String, String> quantities) {
        return quantities.isEmpty()
                ? "–"
                : quantities.entrySet().stream()
                        .map(each -> each.getKey().equals(Amounts.MEMORY)
                                ? Words.bytes(Sizes.MIB
                                        * Long.parseLong(each.getValue().replace("Mi", "")))
                                : each.getValue() + " " + (each.getKey().equals(Amounts.CPU) ? "CPU" : each.getKey()))
                        .collect(Collectors.joining(", "));
    }
}
