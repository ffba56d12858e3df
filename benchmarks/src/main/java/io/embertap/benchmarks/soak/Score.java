package io.embertap.benchmarks.soak;

import static java.util.Objects.requireNonNull;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Holds what was raised against what was planted. */
public final class Score {
    private final Map<String, Fault> planted = new TreeMap<>();
    private final Map<String, Listener> listeners = new HashMap<>();
    private final Set<String> found = new HashSet<>();
    private final Set<String> paged = new HashSet<>();
    private final Map<String, Finding> falsePages = new LinkedHashMap<>();
    private final Map<String, Set<String>> warnings = new TreeMap<>();

    void plant(App app, Fault fault) {
        planted.put(app.id, fault);
        listeners.put(app.id, app.listener());
    }

    void note(Finding finding) {
        List<String> faulty = finding.appIds().stream()
                .filter(appId ->
                        planted.containsKey(appId) && planted.get(appId).isShownBy(finding))
                .toList();
        found.addAll(faulty);
        if (finding.severity() == Severity.CRITICAL) {
            paged.addAll(faulty);
        }
        if (finding.appIds().stream().anyMatch(planted::containsKey)) {
            return;
        } else if (finding.severity() == Severity.CRITICAL) {
            falsePages.putIfAbsent(finding.id(), finding);
        } else if (finding.severity() == Severity.WARNING) {
            warnings.computeIfAbsent(finding.type(), first -> new HashSet<>()).add(finding.id());
        }
    }

    /** The critical findings about healthy runs alone. */
    public List<String> falsePages() {
        return falsePages.values().stream()
                .map(finding -> finding.type() + " in " + finding.cluster() + ": " + finding.summary())
                .toList();
    }

    /** The runs whose fault raised no finding of its type, though all their events reached Kafka. */
    public List<String> missed() {
        return unfound(false);
    }

    private List<String> unfound(boolean unsent) {
        return planted.keySet().stream()
                .filter(appId -> !found.contains(appId)
                        && requireNonNull(listeners.get(appId)).hasUnsent() == unsent)
                .map(appId -> planted.get(appId) + " in " + appId)
                .toList();
    }

    public String report() {
        StringBuilder text = new StringBuilder("Fault: runs with it, found, paged\n");
        for (Fault fault : Fault.values()) {
            List<String> runs = planted.keySet().stream()
                    .filter(appId -> planted.get(appId) == fault)
                    .toList();
            text.append("  %s: %d, %d, %s%n"
                    .formatted(
                            fault,
                            runs.size(),
                            runs.stream().filter(found::contains).count(),
                            fault.pages ? runs.stream().filter(paged::contains).count() : "only warns"));
        }
        text.append("Warnings about healthy runs:\n");
        warnings.forEach((type, ids) -> text.append("  %s: %d%n".formatted(type, ids.size())));
        list(text, "False pages", falsePages());
        list(text, "Missed", missed());
        list(text, "Missed, since the run ended while it could not reach Kafka", unfound(true));
        return text.toString();
    }

    private static void list(StringBuilder text, String title, List<String> lines) {
        text.append("%s: %d%n".formatted(title, lines.size()));
        lines.forEach(line -> text.append("  %s%n".formatted(line)));
    }
}
