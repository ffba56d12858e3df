package io.embertap.listener.canary;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.protocol.CanaryFault;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the canary finds, however far it gets, and draws the verdict. */
final class Report {
    final Answers answers = new Answers();
    final Map<Check, Outcome> trials = new EnumMap<>(Check.class);

    @Nullable
    Setup setup;

    /** Whether YARN has started the app again. A second try must not hide how the first one ended. */
    boolean retried;

    /** Whether a listener took the wrong answers. */
    boolean published;

    private final List<String> traffic = new ArrayList<>();
    private boolean shuffled;
    private @Nullable String error;

    void exercised(Observed observed, Set<String> exchanges) {
        shuffled = observed.rowsRead > 0 || observed.bytesRead > 0;
        if (!shuffled) {
            return;
        }
        traffic.add(String.format(
                Locale.ROOT,
                "%,d %s sent %,d rows (%,.0f MB) through %s, on %s of %s.",
                answers.count(),
                answers.count() == 1 ? "query" : "queries",
                observed.rowsRead,
                observed.bytesRead / 1e6,
                exchanges.isEmpty() ? "the shuffle" : "the shuffle (" + String.join(", ", exchanges) + ")",
                counted(observed.executors.size(), "executor"),
                counted(observed.hosts.size(), "host")));
        if (observed.hosts.size() == 1) {
            traffic.add("The way between " + (observed.executors.size() == 1 ? "executors" : "hosts")
                    + " was therefore not tested.");
        }
        if (observed.failedTasks > 0) {
            traffic.add(counted(observed.failedTasks, "task") + " failed. Spark's log says why.");
        }
    }

    void stopped(String reason) {
        error = reason;
    }

    Verdict verdict() {
        if (!answers.faults().isEmpty()) {
            return Verdict.WRONG_ANSWERS;
        } else if (!checks(Outcome::failed).isEmpty()) {
            return Verdict.CHECK_FAILED;
        }
        return doubt() == null ? Verdict.PASSED : Verdict.UNKNOWN;
    }

    String verdictLine() {
        switch (verdict()) {
            case PASSED:
                return "PASSED: every answer was right"
                        + (checks(Report::passed).isEmpty()
                                ? "."
                                : ", and each check that was tried is safe and working.");
            case WRONG_ANSWERS:
                return "FAILED: this cluster gave wrong answers.";
            case CHECK_FAILED:
                return "FAILED: every answer was right, but do not use the "
                        + checks(Outcome::failed).stream()
                                .sorted()
                                .map(check -> check.title)
                                .collect(Collectors.joining(" or the "))
                        + " here.";
            case UNKNOWN:
                return "UNKNOWN: " + doubt();
        }
        throw new AssertionError();
    }

    String text() {
        List<String> lines = new ArrayList<>();
        if (setup != null) {
            lines.add("Embertap's canary, on Spark " + setup.sparkVersion + " with the shuffle manager "
                    + setup.manager());
            lines.add("");
        }
        addShuffle(lines);
        trials.forEach((check, outcome) ->
                lines.add("The " + check.title + ": " + outcome.kind.words + ". " + outcome.reason));
        if (setup != null && error != null) {
            if (verdict() != Verdict.UNKNOWN) {
                lines.add("The canary did not finish: " + error);
            } else if (trials.isEmpty() && !setup.added.isEmpty()) {
                lines.add("The canary had set " + String.join(", ", setup.added.keySet())
                        + ". If it passes with --shuffle-only, which sets none of them, the checks are not safe here.");
            }
        }
        if (setup != null && error == null && answers.faults().isEmpty()) {
            addSettings(lines, setup);
        }
        lines.add("");
        lines.add(verdictLine());
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    private void addShuffle(List<String> lines) {
        List<CanaryFault> faults = answers.faults();
        if (answers.count() > 0) {
            lines.add("The shuffle: " + (faults.isEmpty() ? "no wrong answer." : "WRONG ANSWERS."));
        }
        traffic.forEach(line -> lines.add("  " + line));
        for (CanaryFault fault : faults) {
            lines.add("  Wrong in " + fault.wrongRuns + " of " + counted(fault.runs, "run") + ": " + fault.query + ".");
            lines.add("    expected " + fault.expected);
            lines.add("    got      " + fault.actual);
        }
        if (!faults.isEmpty()) {
            lines.add(
                    published
                            ? "  They went to Embertap's listener, to raise shuffle_corruption."
                            : "  Embertap's listener is not on in this app, so they raise no finding.");
        }
    }

    private void addSettings(List<String> lines, Setup cluster) {
        Set<Check> passed = checks(Report::passed);
        Map<String, String> settings = cluster.settingsFor(passed);
        if (settings.isEmpty()) {
            return;
        }
        lines.add("");
        lines.add("Set these beside Embertap's listener:");
        settings.forEach((key, value) -> lines.add("  --conf " + key + "=" + value));
        if (passed.contains(Check.SHUFFLE) && !cluster.sparkVersion.matches("[4-9].*")) {
            lines.add("Executors need the jar in spark.executor.extraClassPath. `embertap conf --checks` adds that.");
        }
        if (passed.contains(Check.SHUFFLE) && passed.contains(Check.SEAL)) {
            lines.add("To have a damaged row fail its task, so that Spark retries it, add "
                    + ListenerKeys.SEAL_ENABLED.key + "=true.");
        }
    }

    private @Nullable String doubt() {
        if (error != null) {
            return "the canary did not finish: " + error;
        } else if (!shuffled) {
            return "Spark reported no shuffle, so none was tested.";
        }
        return retried ? "this attempt passed, but an earlier one did not. Its own log says why." : null;
    }

    private Set<Check> checks(Predicate<Outcome> wanted) {
        return trials.keySet().stream()
                .filter(check -> wanted.test(trials.get(check)))
                .collect(Collectors.toSet());
    }

    private static boolean passed(Outcome outcome) {
        return outcome.kind == Outcome.Kind.PASSED;
    }

    private static String counted(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
