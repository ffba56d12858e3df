package io.embertap.failure;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.driver.cause.FailureCause;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One finding for each workload whose last run failed, or one for all that failed of the same outside cause together. */
public final class FailedRuns {
    private static final int MANY = 3;
    private static final long TOGETHER_MS = Duration.ofMinutes(10).toMillis();

    /** A failure of an outside cause waits this long for others, so that an outage gives one finding from the start. */
    private static final long GATHER_MS = 60_000;

    private static final int MAX_NAMED = 50;

    private FailedRuns() {}

    /** Marks the streaks that have come to be one of many, and returns those by their keys. They stay so until they recover. */
    public static Map<String, FailureStreak> gather(Map<String, FailureStreak> streaks) {
        Map<String, FailureStreak> joined = new HashMap<>();
        List<FailureStreak> outside =
                streaks.values().stream().filter(FailureStreak::hasOutsideCause).toList();
        streaks.forEach((key, streak) -> {
            if (!streak.together && streak.hasOutsideCause()) {
                List<FailureStreak> near = outside.stream()
                        .filter(other ->
                                other.failure().cause().equals(streak.failure().cause())
                                        && Math.abs(streak.failedAt() - other.failedAt()) <= TOGETHER_MS)
                        .toList();
                if (near.size() >= MANY || near.stream().anyMatch(other -> other.together)) {
                    joined.put(key, streak);
                }
            }
        });
        joined.values().forEach(streak -> streak.together = true);
        return joined;
    }

    /** Groups come first, so that each takes over the finding of one that was told alone. */
    public static List<Verdict> judge(Collection<FailureStreak> streaks, long now) {
        List<FailureStreak> inOrder = streaks.stream()
                .sorted(Comparator.comparingLong(FailureStreak::failedAt)
                        .thenComparing(streak -> streak.latest.workloadKey()))
                .toList();
        List<Verdict> verdicts = new ArrayList<>();
        inOrder.stream()
                .filter(streak -> streak.together)
                .collect(Collectors.groupingBy(streak -> streak.failure().cause(), TreeMap::new, Collectors.toList()))
                .forEach((cause, group) -> verdicts.add(together(group)));
        for (FailureStreak streak : inOrder) {
            boolean gathers = streak.hasOutsideCause()
                    && streak.count == 1
                    && now - streak.failedAt() < Math.min(GATHER_MS, streak.latest.stallAfterMs());
            if (!streak.together && !gathers) {
                verdicts.add(alone(streak));
                if (streak.latest.streamRanMs() != null) {
                    verdicts.add(streamCrash(streak, now));
                }
            }
        }
        return verdicts;
    }

    private static Verdict alone(FailureStreak streak) {
        RunReport run = streak.latest;
        Failure failure = streak.failure();
        return new Verdict(
                FindingType.RUN_FAILED,
                run.severity(FindingType.RUN_FAILED),
                run.fromLog() ? Confidence.SUSPECTED : Confidence.CONFIRMED,
                streak.runs,
                run.name()
                        + (streak.count == 1 ? " failed. " : " has failed " + streak.count + " times in a row. ")
                        + failure.summary(),
                facts(run, failure).with("failedRuns", streak.count).build(),
                failure.remedy() + " " + failure.retryInWords());
    }

    private static Verdict together(List<FailureStreak> group) {
        Failure first = group.get(0).failure();
        return new Verdict(
                FindingType.RUN_FAILED,
                group.stream()
                        .map(streak -> streak.latest.severity(FindingType.RUN_FAILED))
                        .min(Comparator.naturalOrder())
                        .orElseThrow(),
                Confidence.CONFIRMED,
                // The run before too, so that the finding goes on when its apps fail again.
                group.stream()
                        .flatMap(streak -> streak.runs.stream().limit(group.size() > MAX_NAMED ? 1 : 2))
                        .toList(),
                Words.count(group.size(), "workload") + " of cluster "
                        + group.get(0).latest.member().cluster() + " failed together with others, of one cause. "
                        + FailureCause.named(first.cause()).summary,
                new Evidence()
                        .with("cause", first.cause())
                        .with("firstFailedAt", group.get(0).failedAt())
                        .with(
                                "workloads",
                                group.stream()
                                        .limit(MAX_NAMED)
                                        .map(streak -> streak.latest.workload())
                                        .toList())
                        .with("error", first.error())
                        .build(),
                first.remedy());
    }

    /** It pages as it would inside a live driver: if the query had run for long, and has stayed down. */
    private static Verdict streamCrash(FailureStreak streak, long now) {
        RunReport run = streak.latest;
        Failure failure = streak.failure();
        long overdueMs = Demand.ESCALATION_FACTOR * run.stallAfterMs();
        boolean pages = !run.fromLog() && requireNonNull(run.streamRanMs()) >= overdueMs && now - run.at() >= overdueMs;
        return new Verdict(
                FindingType.STREAMING_QUERY_FAILED,
                pages ? Severity.CRITICAL : Severity.WARNING,
                Confidence.CONFIRMED,
                streak.runs,
                "Streaming query " + failure.stream() + " of " + run.name() + " failed, and took its driver down. "
                        + failure.summary(),
                new Evidence()
                        .with(
                                "queries",
                                List.of(facts(run, failure)
                                        .with("name", failure.stream())
                                        .build()))
                        .build(),
                failure.remedy() + " Then restart the app with the same checkpoint.");
    }

    private static Evidence facts(RunReport run, Failure failure) {
        return new Evidence()
                .with("cause", failure.cause())
                .with(
                        "code",
                        failure.location() == null ? null : failure.location().inWords())
                .with("where", failure.where().isEmpty() ? null : failure.where())
                .with("error", failure.error())
                .with("exitCode", run.exitCode())
                .with("failedAt", run.at())
                .with("workload", run.workload())
                .with("runId", run.member().runId());
    }
}
