package io.embertap.stall;

import static java.util.Objects.requireNonNullElse;

import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.RunRule;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Status;
import io.embertap.profile.StreamProfile;
import io.embertap.profile.StreamTrend;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Streaming queries that have failed inside a live driver, fall steadily behind, or no longer move their watermark. */
public final class StreamStalls implements RunRule {
    private static final int MIN_BATCHES = 5;
    private static final double MIN_GROWTH = 1.5;
    private static final int MAX_DESCRIBED = 10;

    @Override
    public List<FindingType> types() {
        return List.of(
                FindingType.STREAMING_QUERY_FAILED,
                FindingType.STREAMING_FALLING_BEHIND,
                FindingType.STREAMING_WATERMARK_STUCK);
    }

    @Override
    public List<Verdict> judge(Profile profile, long stallAfterMs, long now) {
        RunProfile run = profile.run();
        if (run.state != RunProfile.State.RUNNING || run.replayed || run.streamEvents == 0) {
            return List.of();
        }
        List<StreamProfile> streams = profile.streams();
        List<StreamProfile> running = streams.stream()
                .filter(stream -> stream.status == Status.RUNNING)
                .toList();
        // A failure that ends its app, or that a supervisor answers with a restart, is not a stall.
        List<StreamProfile> failed = streams.stream()
                .filter(stream -> stream.status == Status.FAILED && run.appTime - stream.endTime >= stallAfterMs)
                .filter(stream -> streams.stream()
                        .noneMatch(other -> other.startOrder > stream.endOrder && isRestartOf(stream, other)))
                .toList();
        // One that failed soon after its start is more likely someone's try in a notebook.
        long overdueMs = Demand.ESCALATION_FACTOR * stallAfterMs;
        boolean pages = failed.stream()
                .anyMatch(stream ->
                        stream.endTime - stream.startTime >= overdueMs && run.appTime - stream.endTime >= overdueMs);

        return Stream.of(
                        verdict(
                                run,
                                FindingType.STREAMING_QUERY_FAILED,
                                pages ? Severity.CRITICAL : Severity.WARNING,
                                failed,
                                "failed and was not restarted, while the driver lives on",
                                stream -> new Evidence()
                                        .with("failedAt", stream.endTime)
                                        .with("error", stream.error),
                                "Fix the cause and restart the query from its checkpoint. Call awaitAnyTermination, so that such a failure ends the app."),
                        verdict(
                                run,
                                FindingType.STREAMING_FALLING_BEHIND,
                                Severity.WARNING,
                                running.stream()
                                        .filter(stream -> isBehind(stream.trend, stallAfterMs))
                                        .toList(),
                                "fell further behind from batch to batch",
                                stream -> new Evidence()
                                        .with(
                                                "measure",
                                                stream.lastProgress != null && stream.lastProgress.backlog != null
                                                        ? "backlog"
                                                        : "batchDurationMs")
                                        .with("from", stream.trend.from)
                                        .with("to", stream.trend.peak)
                                        .with("overMs", stream.trend.risingMs),
                                "Give it more executors, or raise a limit such as maxOffsetsPerTrigger. Check whether its state keeps growing."),
                        verdict(
                                run,
                                FindingType.STREAMING_WATERMARK_STUCK,
                                Severity.WARNING,
                                running.stream()
                                        .filter(stream -> stream.trend.batchesAtWatermark >= MIN_BATCHES
                                                && stream.trend.watermarkStuckMs >= stallAfterMs)
                                        .toList(),
                                "took in data and did not move the watermark",
                                stream -> new Evidence()
                                        .with(
                                                "watermark",
                                                stream.lastProgress == null ? null : stream.lastProgress.watermark)
                                        .with("batches", stream.trend.batchesAtWatermark)
                                        .with("overMs", stream.trend.watermarkStuckMs),
                                "Look for an input that has gone quiet, event times that are null or constant, or one record from the far future."))
                .flatMap(Optional::stream)
                .toList();
    }

    /** A restart from a checkpoint keeps its id. Without one, an unnamed query is known by what it reads and writes. */
    private static boolean isRestartOf(StreamProfile failed, StreamProfile later) {
        if (failed.name != null || later.name != null) {
            return Objects.equals(failed.name, later.name);
        }
        // Spark describes some sinks by their kind alone, so a sibling that ran beside it can look the same.
        return later.firstOrder > failed.endOrder
                && failed.lastProgress != null
                && later.lastProgress != null
                && failed.lastProgress.endpoints != null
                && failed.lastProgress.endpoints.equals(later.lastProgress.endpoints);
    }

    private static boolean isBehind(StreamTrend trend, long stallAfterMs) {
        return trend.rises >= MIN_BATCHES && trend.risingMs >= stallAfterMs && trend.peak >= MIN_GROWTH * trend.from;
    }

    private static Optional<Verdict> verdict(
            RunProfile run,
            FindingType type,
            Severity severity,
            List<StreamProfile> queries,
            String what,
            Function<StreamProfile, Evidence> facts,
            String remedy) {
        if (queries.isEmpty()) {
            return Optional.empty();
        }
        StreamProfile first = queries.get(0);
        List<Map<String, Object>> described = queries.stream()
                .limit(MAX_DESCRIBED)
                .map(stream -> facts.apply(stream)
                        .with("queryId", stream.queryId)
                        .with("name", stream.name)
                        .build())
                .toList();
        return Optional.of(new Verdict(
                type,
                severity,
                Confidence.CONFIRMED,
                List.of(AffectedApp.of(run.key, run.app)),
                "Streaming query " + requireNonNullElse(first.name, first.queryId) + " of " + run.app.name + " " + what
                        + (queries.size() == 1 ? "." : ", as did " + (queries.size() - 1) + " more."),
                new Evidence().with("queries", described).build(),
                remedy));
    }
}
