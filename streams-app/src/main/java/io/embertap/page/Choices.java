package io.embertap.page;

import io.embertap.api.AppSummary;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What the drop-downs of a filter offer.
 *
 * @param unlisted how many more labels there are
 */
public record Choices(List<String> clusters, List<String> labels, int unlisted) {
    private static final int MAX_CHOICES = 2000;

    /** Names with few values come first, so that a label that is new with each run cannot crowd out a team. */
    static Choices of(List<AppSummary> apps, FleetFilter filter) {
        Set<String> clusters = new TreeSet<>();
        Map<String, Set<String>> values = new TreeMap<>();
        for (AppSummary app : apps) {
            clusters.add(app.cluster());
            app.labels()
                    .forEach((name, value) -> values.computeIfAbsent(name, first -> new HashSet<>())
                            .add(value));
        }
        clusters.add(filter.cluster());
        clusters.remove("");
        List<String> labels = values.entrySet().stream()
                .sorted(Comparator.comparingInt(name -> name.getValue().size()))
                .flatMap(name -> name.getValue().stream().map(value -> name.getKey() + "=" + value))
                .limit(MAX_CHOICES)
                .sorted()
                .toList();
        return new Choices(
                clusters.stream().limit(MAX_CHOICES).toList(),
                labels,
                values.values().stream().mapToInt(Set::size).sum() - labels.size());
    }
}
