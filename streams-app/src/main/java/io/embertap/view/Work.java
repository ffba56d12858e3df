package io.embertap.view;

import io.embertap.finding.Evidence;
import io.embertap.profile.JobProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.SqlCosts;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Figures that span a run's jobs and SQL executions, over those that are kept. */
final class Work {
    private Work() {}

    /** The time in which at least one job ran. One without an end counts until the run's latest time. */
    static long jobTimeMs(List<JobProfile> jobs, Endings endings, long latest) {
        long total = 0;
        long coveredUntil = 0;
        for (JobProfile job : jobs.stream()
                .sorted(Comparator.comparingLong(each -> each.submissionTime))
                .toList()) {
            long end =
                    Math.min(latest, Objects.requireNonNullElse(endings.of(job).time(), latest));
            total += Math.max(0, end - Math.max(coveredUntil, job.submissionTime));
            coveredUntil = Math.max(coveredUntil, end);
        }
        return total;
    }

    static TaskTotals sum(Stream<StageProfile> stages) {
        TaskTotals sum = new TaskTotals();
        stages.forEach(stage -> sum.add(stage.totals));
        return sum;
    }

    /** One entry for each place that was read or written, the largest first. */
    static List<Map<String, Object>> dataSources(List<SqlProfile> executions) {
        Map<String, List<SqlCosts.DataSource>> byPlace = executions.stream()
                .flatMap(sql -> sql.dataSources.stream())
                .collect(Collectors.groupingBy(
                        source -> source.written + " " + source.format + " " + source.location,
                        TreeMap::new,
                        Collectors.toList()));
        return byPlace.values().stream()
                .sorted(Comparator.comparingLong(
                        uses -> -Objects.requireNonNullElse(total(uses, source -> source.bytes), 0L)))
                .map(uses -> new Evidence()
                        .with("written", uses.get(0).written)
                        .with("format", uses.get(0).format)
                        .with("location", uses.get(0).location)
                        .with("uses", uses.size())
                        .with("rows", total(uses, source -> source.rows))
                        .with("bytes", total(uses, source -> source.bytes))
                        .with("files", total(uses, source -> source.files))
                        .build())
                .toList();
    }

    private static @Nullable Long total(
            List<SqlCosts.DataSource> uses, Function<SqlCosts.DataSource, @Nullable Long> figure) {
        return uses.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .orElse(null);
    }
}
