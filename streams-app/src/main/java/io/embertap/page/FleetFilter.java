package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.FleetWorkloads;
import io.embertap.fleet.Owners;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a visitor has narrowed the fleet to. An empty part lets everything through.
 *
 * @param labels each as {@code name=value}
 */
public record FleetFilter(String search, String cluster, String state, String outcome, List<String> labels) {
    public static final FleetFilter ALL = new FleetFilter("", "", "", "", List.of());

    private static final Pattern BLANKS = Pattern.compile("(?U)\\s+");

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
                Stream.concat(labels.stream(), Stream.of(Owners.text(label))).toList());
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

    boolean admits(AppSummary app) {
        return (state.isEmpty() || state.equals(PageFormat.word(app.state())))
                && (outcome.isEmpty()
                        || (app.outcome() != null
                                && outcome.equals(app.outcome().id())))
                && concerns(app);
    }

    /** A deadlock across teams has neither team's label, and each of them must still see it. */
    public boolean admits(Finding finding, Fleet fleet) {
        return matches(
                        finding.cluster(),
                        finding.labels(),
                        finding.type(),
                        finding.summary(),
                        String.join(" ", finding.appIds()))
                || fleet.appsOf(finding).stream().anyMatch(this::concerns);
    }

    public Address at(String page) {
        return new Address(page)
                .with("q", search)
                .with("cluster", cluster)
                .with("state", state)
                .with("outcome", outcome)
                .with("label", labels);
    }

    public boolean admits(FleetWorkloads.Workload workload) {
        return matches(
                workload.key().cluster(), workload.labels(), workload.key().name());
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

    /** A word such as {@code team=ads} finds that very label, and not one that only starts so. */
    private boolean matches(String itsCluster, Map<String, String> itsLabels, String... texts) {
        if ((!cluster.isEmpty() && !cluster.equals(itsCluster)) || !Owners.hasAll(itsLabels, labels)) {
            return false;
        } else if (search.isEmpty()) {
            return true;
        }
        List<String> owned = itsLabels.entrySet().stream()
                .map(label -> Owners.text(label).toLowerCase(Locale.ROOT))
                .toList();
        String names = (String.join(" ", texts) + " " + itsCluster).toLowerCase(Locale.ROOT);
        String whole = search.toLowerCase(Locale.ROOT);
        return owned.contains(whole)
                || BLANKS.splitAsStream(whole)
                        .allMatch(word -> names.contains(word)
                                || owned.stream()
                                        .anyMatch(label -> (word.contains("=") && !word.endsWith("="))
                                                ? label.equals(word)
                                                : label.contains(word)));
    }
}
