package io.embertap.fleet;

import static io.embertap.driver.config.Durations.HOUR_MS;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.CostLine;
import io.embertap.api.WorkloadDetail;
import io.embertap.api.WorkloadKey;
import io.embertap.api.WorkloadSummary;
import io.embertap.driver.app.FindingType;
import io.embertap.driver.app.Workloads;
import io.embertap.finding.Severity;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fleet's workloads: their listed runs, and their costs, which last longer. */
public final class FleetWorkloads {
    public static final int RECENT_DAYS = 30;

    private static final int LATEST = 10;
    private static final int MAX_RUNS = 100;
    private static final int MAX_FINDINGS = 20;

    private final Fleet fleet;
    private final long now;

    /** Its runs are newest first. */
    public record Workload(
            WorkloadKey key,
            String id,
            Map<String, String> labels,
            List<AppSummary> runs,
            @Nullable CostLine recent) {
        private long weight() {
            return recent == null ? 0 : Math.round(HOUR_MS * recent.held().weight());
        }
    }

    public FleetWorkloads(Fleet fleet, long now) {
        this.fleet = fleet;
        this.now = now;
    }

    /** The costliest of the last 30 days first. */
    public Slice<WorkloadSummary> page(Predicate<Workload> filter, String cursor, int limit) {
        return Slice.ranked(all().stream().filter(filter).toList(), Workload::weight, Workload::id, cursor, limit)
                .map(FleetWorkloads::summary);
    }

    /** Takes its id, or its name for the costliest that has it. */
    public Optional<WorkloadDetail> find(String id) {
        return all().stream()
                .filter(workload ->
                        workload.id.equals(id) || workload.key.name().equals(id))
                .max(Comparator.comparingLong(Workload::weight).thenComparing(Workload::id))
                .map(this::detail);
    }

    /** The run to compare one with: of its workload's ten good runs before it, or else after it, the one of middling time. */
    public static Optional<AppSummary> usualBeside(Fleet fleet, AppSummary run) {
        if (Workloads.isAnonymous(run.workload())) {
            return Optional.empty();
        }
        WorkloadKey workload = WorkloadKey.of(run);
        Set<String> odd = fleet
                .findings()
                .all(finding -> finding.is(FindingType.RUN_REGRESSION) || finding.is(FindingType.OUTPUT_COLLAPSED))
                .stream()
                .flatMap(finding -> finding.runIds().stream())
                .collect(Collectors.toSet());
        List<AppSummary> others = fleet.apps()
                .all(other ->
                        workload.covers(other) && !other.runId().equals(run.runId()) && !odd.contains(other.runId()));
        return usualOf(others.stream()
                        .filter(other -> other.startTime() <= run.startTime())
                        .toList())
                .or(() -> usualOf(others));
    }

    private static Optional<AppSummary> usualOf(List<AppSummary> newestFirst) {
        List<AppSummary> good = newestFirst.stream()
                .filter(run -> run.state() == RunProfile.State.ENDED
                        && run.outcome() != RunOutcome.FAILED
                        && run.outcome() != RunOutcome.KILLED)
                .limit(LATEST)
                .sorted(Comparator.comparingLong(AppSummary::timeMs))
                .toList();
        return good.isEmpty() ? Optional.empty() : Optional.of(good.get((good.size() - 1) / 2));
    }

    private List<Workload> all() {
        Map<WorkloadKey, List<AppSummary>> runs =
                fleet.apps().all(any -> true).stream().collect(Collectors.groupingBy(WorkloadKey::of));
        Map<WorkloadKey, CostLine> recent =
                fleet.accounts().byWorkload(CostQuery.recent(CostQuery.WORKLOAD, RECENT_DAYS, now));
        Map<WorkloadKey, Map<String, String>> labels = new HashMap<>();
        fleet.accounts().latest().forEach((key, account) -> labels.put(key, account.labels()));
        runs.forEach((key, own) -> labels.put(key, own.get(0).labels()));
        return labels.entrySet().stream()
                .map(each -> new Workload(
                        each.getKey(),
                        each.getKey().id(),
                        each.getValue(),
                        runs.getOrDefault(each.getKey(), List.of()),
                        recent.get(each.getKey())))
                .toList();
    }

    private static WorkloadSummary summary(Workload workload) {
        CostLine recent = requireNonNullElse(workload.recent, new CostSum().line("", false));
        return new WorkloadSummary(
                workload.id,
                workload.key.name(),
                workload.key.cluster(),
                workload.labels,
                recent.runs(),
                recent.failedRuns(),
                recent.held().coreHours(),
                recent.held().price(),
                usualOf(workload.runs).map(AppSummary::timeMs).orElse(null),
                workload.runs.stream()
                        .limit(LATEST)
                        .map(WorkloadSummary.Run::of)
                        .toList());
    }

    private WorkloadDetail detail(Workload workload) {
        Set<String> runIds = workload.runs.stream().map(AppSummary::runId).collect(Collectors.toSet());
        CostQuery always = new CostQuery(CostQuery.WORKLOAD, 0, Integer.MAX_VALUE, "", List.of());
        return new WorkloadDetail(
                summary(workload),
                workload.runs.stream().limit(MAX_RUNS).toList(),
                fleet.accounts().days(always, account -> workload.key.equals(WorkloadKey.of(account))),
                fleet
                        .findings()
                        .all(finding -> finding.severity() != Severity.INFO
                                && finding.runIds().stream().anyMatch(runIds::contains))
                        .stream()
                        .limit(MAX_FINDINGS)
                        .toList(),
                fleet.tunings().find(tuning -> workload.key.equals(WorkloadKey.of(tuning))).stream()
                        .findFirst()
                        .orElse(null),
                fleet.accounts().currency());
    }
}
