package io.embertap.page;

import io.embertap.api.CostLine;
import io.embertap.api.Costs;
import io.embertap.api.Hours;
import io.embertap.finding.Words;
import io.embertap.fleet.Accounts;
import io.embertap.fleet.CostQuery;
import io.embertap.profile.HeldByDay;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who held how much over some days, and what of it was wasted. */
public final class CostsPage {
    private static final int MAX_LINES = 50;
    private static final int MAX_LABEL_TABS = 6;
    private static final List<Integer> RANGES = List.of(7, 30, 90, 365);

    public final CostQuery query;
    public final Costs costs;
    private final List<String> labelNames;

    /** One of several ways to see the page. */
    public record Tab(String name, String link, boolean chosen) {}

    public CostsPage(Accounts accounts, CostQuery query) {
        this.query = query;
        costs = accounts.costs(query, MAX_LINES);
        labelNames = accounts.labelNames().stream()
                .sorted(Comparator.comparing(name -> !name.equals("team")))
                .limit(MAX_LABEL_TABS)
                .toList();
    }

    public static String date(int day) {
        return LocalDate.ofEpochDay(day).toString();
    }

    public List<Tab> groupings(Frame frame) {
        return Stream.of(
                        Stream.of(CostQuery.WORKLOAD, CostQuery.CLUSTER),
                        labelNames.stream().map(name -> CostQuery.LABEL + name),
                        Stream.of(query.by()))
                .flatMap(names -> names)
                .distinct()
                .map(by ->
                        new Tab(heading(by), link(frame, by, query.cluster(), query.labels()), by.equals(query.by())))
                .toList();
    }

    public List<Tab> ranges(Frame frame) {
        int today = HeldByDay.dayOf(frame.now());
        return Stream.concat(
                        RANGES.stream().map(days -> range(frame, days + " days", today - days + 1, today)),
                        Stream.of(range(frame, "All", 0, today)))
                .toList();
    }

    /** The page with no filter. */
    public String unfiltered(Frame frame) {
        return link(frame, query.by(), "", List.of());
    }

    public String csv(Frame frame) {
        return new Address(frame.root() + "api/v1/costs.csv")
                .with("by", query.by())
                .with("from", String.valueOf(query.firstDay() * HeldByDay.DAY_MS))
                .with("to", String.valueOf((query.lastDay() + 1) * HeldByDay.DAY_MS))
                .with("cluster", query.cluster())
                .with("label", query.labels())
                .toString();
    }

    public List<Stat> stats() {
        CostLine total = costs.total();
        Hours held = total.held();
        return Stream.of(
                        held.price() == null
                                ? null
                                : new Stat(
                                        costs.currency() + " in all",
                                        PageFormat.amount(held.price()),
                                        PageFormat.amount(total.wasted().weight()) + " wasted"),
                        new Stat(
                                "Core-hours held",
                                PageFormat.amount(held.coreHours()),
                                PageFormat.amount(total.used().coreHours()) + " used"),
                        new Stat(
                                "GiB-hours held",
                                PageFormat.amount(held.memoryGibHours()),
                                PageFormat.amount(total.used().memoryGibHours()) + " used"),
                        held.gpuHours() == 0
                                ? null
                                : new Stat(
                                        "GPU-hours held",
                                        PageFormat.amount(held.gpuHours()),
                                        PageFormat.amount(total.used().gpuHours()) + " used"),
                        new Stat(
                                "Wasted",
                                share(total.wasted(), total),
                                share(total.idle(), total) + " idle, " + share(total.failed(), total) + " failed, "
                                        + share(total.retried(), total) + " retried"),
                        costs.tuningSavedCoreHours() == null ? null : TuningText.saved(costs.tuningSavedCoreHours()),
                        new Stat(
                                "Runs",
                                PageFormat.count(total.runs()),
                                PageFormat.count(total.failedRuns()) + " failed",
                                total.failedRuns() > 0 ? "flagged" : ""))
                .filter(Objects::nonNull)
                .toList();
    }

    public ColumnChart days() {
        return DayCharts.costs(costs.days(), costs.currency());
    }

    public DataTable table(Frame frame) {
        Map<String, Function<CostLine, String>> columns = new LinkedHashMap<>();
        if (costs.currency() != null) {
            columns.put(costs.currency(), line -> PageFormat.amount(line.held().weight()));
        }
        columns.put("Core-hours", line -> PageFormat.amount(line.held().coreHours()));
        columns.put("GiB-hours", line -> PageFormat.amount(line.held().memoryGibHours()));
        if (costs.total().held().gpuHours() > 0) {
            columns.put("GPU-hours", line -> PageFormat.amount(line.held().gpuHours()));
        }
        columns.put("Wasted", line -> share(line.wasted(), line));
        columns.put("Runs", line -> PageFormat.count(line.runs()));
        return new DataTable(
                Stream.concat(Stream.of(heading(query.by()), "Against the costliest"), columns.keySet().stream())
                        .toList(),
                costs.costs().stream()
                        .map(line -> new DataTable.Entry(
                                line.key().isEmpty() ? "(without this label)" : line.key(),
                                "",
                                bars(line),
                                columns.values().stream()
                                        .map(column -> column.apply(line))
                                        .toList(),
                                detail(frame, line)))
                        .toList(),
                DataTable.some(
                        costs.costs().size(),
                        costs.costs().size() + costs.omitted(),
                        "the costliest. The CSV has them all"));
    }

    public String saved(Costs.Saving saving) {
        Hours hours = saving.hours();
        return (hours.price() == null ? "" : PageFormat.amount(hours.price()) + " " + costs.currency() + ", ")
                + PageFormat.amount(hours.coreHours()) + " core-hours";
    }

    /** What was held is pale. Over it lie what failed or was retried, and over that what was useful. */
    private List<DataTable.Bar> bars(CostLine line) {
        double most = Math.max(Double.MIN_NORMAL, costs.costs().get(0).held().weight());
        double held = line.held().weight() / most;
        double used = Math.min(held, line.used().weight() / most);
        double useful = Math.max(0, used - line.failed().plus(line.retried()).weight() / most);
        return Stream.of(
                        new DataTable.Bar(0, held, "held"),
                        new DataTable.Bar(useful, used, "failed"),
                        new DataTable.Bar(0, useful, "used"))
                .filter(bar -> bar.tone().equals("held") || bar.to() - bar.from() > 0.002)
                .toList();
    }

    private @Nullable String detail(Frame frame, CostLine line) {
        if (query.by().equals(CostQuery.WORKLOAD)) {
            return line.workloadId() != null
                    ? frame.workload(line.workloadId())
                    : new Address(frame.root() + "workloads")
                            .with("q", line.key())
                            .toString();
        } else if (query.by().equals(CostQuery.CLUSTER)) {
            return link(frame, CostQuery.WORKLOAD, line.key(), query.labels());
        }
        String label = query.by().substring(CostQuery.LABEL.length()) + "=" + line.key();
        return line.key().isEmpty()
                ? null
                : link(
                        frame,
                        CostQuery.WORKLOAD,
                        query.cluster(),
                        Stream.concat(query.labels().stream(), Stream.of(label))
                                .distinct()
                                .toList());
    }

    private Tab range(Frame frame, String name, int firstDay, int lastDay) {
        CostQuery other = new CostQuery(query.by(), firstDay, lastDay, query.cluster(), query.labels());
        return new Tab(name, link(frame, other), other.equals(query));
    }

    private String link(Frame frame, String by, String cluster, List<String> labels) {
        return link(frame, new CostQuery(by, query.firstDay(), query.lastDay(), cluster, labels));
    }

    private static String link(Frame frame, CostQuery to) {
        return new Address(frame.root() + "costs")
                .with("by", to.by())
                .with("from", date(to.firstDay()))
                .with("to", date(to.lastDay()))
                .with("cluster", to.cluster())
                .with("label", to.labels())
                .toString();
    }

    private static String heading(String by) {
        return PageFormat.sentence(by.startsWith(CostQuery.LABEL) ? by.substring(CostQuery.LABEL.length()) : by);
    }

    private static String share(Hours part, CostLine whole) {
        return Words.percent(
                Math.round(1e6 * part.weight()), Math.round(1e6 * whole.held().weight()));
    }
}
