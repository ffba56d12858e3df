package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a visitor has narrowed the fleet to. An empty part lets everything through.
 *
 * @param labels each as {@code name=value}
 */
public record FleetFilter(String search, String cluster, String state, String outcome, List<String> labels) {
    public static final FleetFilter ALL = new FleetFilter("", "", "", "", List.of());

    public FleetFilter {
        search = search.strip();
        labels = labels.stream().filter(label -> !label.isEmpty()).distinct().toList();
    }

    public FleetFilter with(Map.Entry<String, String> label) {
        return new FleetFilter(
                search,
                cluster,
                state,
                outcome,
                Stream.concat(labels.stream(), Stream.of(text(label))).toList());
    }

    public FleetFilter without(String label) {
        return new FleetFilter(
                search,
                cluster,
                state,
                outcome,
                labels.stream().filter(other -> !other.equals(label)).toList());
    }

    public boolean narrows() {
        return !equals(ALL);
    }

    public static String text(Map.Entry<String, String> label) {
        return label.getKey() + "=" + label.getValue();
    }

    boolean admits(AppSummary app) {
        return (state.isEmpty() || state.equals(PageFormat.word(app.state())))
                && (outcome.isEmpty()
                        || (app.outcome() != null
                                && outcome.equals(app.outcome().id())))
                && concerns(app);
    }

    /** A deadlock across teams has neither team's label, and each of them must still see it. */
    boolean admits(Finding finding, Fleet fleet) {
        return matches(
                        finding.cluster(),
                        finding.labels(),
                        finding.type(),
                        finding.summary(),
                        String.join(" ", finding.appIds()))
                || fleet.appsOf(finding).stream().anyMatch(this::concerns);
    }

    String query() {
        String query = Stream.concat(
                        Stream.of(
                                Map.entry("q", search),
                                Map.entry("cluster", cluster),
                                Map.entry("state", state),
                                Map.entry("outcome", outcome)),
                        labels.stream().map(label -> Map.entry("label", label)))
                .filter(part -> !part.getValue().isEmpty())
                .map(part -> part.getKey() + "=" + PageFormat.inUrl(part.getValue()))
                .collect(Collectors.joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    private boolean concerns(AppSummary app) {
        return matches(
                app.cluster(),
                app.labels(),
                app.name(),
                app.runId(),
                app.appId(),
                app.workload(),
                requireNonNullElse(app.cause(), ""));
    }

    private boolean matches(String itsCluster, Map<String, String> itsLabels, String... texts) {
        List<String> owned =
                itsLabels.entrySet().stream().map(FleetFilter::text).toList();
        if ((!cluster.isEmpty() && !cluster.equals(itsCluster)) || !owned.containsAll(labels)) {
            return false;
        }
        String all = search.isEmpty()
                ? ""
                : String.join(" ", String.join(" ", texts), itsCluster, String.join(" ", owned))
                        .toLowerCase(Locale.ROOT);
        return Stream.of(search.toLowerCase(Locale.ROOT).split("(?U)\\s+", -1)).allMatch(all::contains);
    }
}
