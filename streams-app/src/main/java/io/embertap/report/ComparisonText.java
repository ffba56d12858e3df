package io.embertap.report;

import io.embertap.api.AppSummary;
import io.embertap.compare.RunComparison;
import io.embertap.page.ComparePage;
import io.embertap.page.DataTable;
import io.embertap.page.Frame;
import io.embertap.page.PageFormat;
import io.embertap.page.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** A comparison for a terminal. */
public final class ComparisonText {
    private static final int WIDTH = 110;
    private static final int TOP = 5;
    private static final int MAX_SETTINGS = 15;

    private ComparisonText() {}

    public static String of(RunComparison comparison) {
        List<String> lines = new ArrayList<>(
                List.of(run("A", comparison.a()), run("B", comparison.b()), "", wrap(comparison.summary(), "")));
        List<RunComparison.Change> same = comparison.changes().stream()
                .filter(change -> !change.changed())
                .toList();
        section(
                lines,
                "Unchanged",
                same.stream()
                        .map(change -> String.format(
                                Locale.ROOT,
                                "%-10s %s",
                                PageFormat.word(change.aspect()),
                                SafeText.line(change.summary()))));
        section(lines, "Queries, by the difference in time", rows(ComparePage.queries(Frame.FILE, comparison)));
        section(lines, "Stages, by the difference in task time", rows(ComparePage.stages(comparison)));
        int more = comparison.settings().size() - MAX_SETTINGS;
        section(
                lines,
                "Settings",
                Stream.concat(
                        ComparePage.settings(comparison).entrySet().stream()
                                .limit(MAX_SETTINGS)
                                .map(setting -> SafeText.line(setting.getKey() + ": " + setting.getValue(), WIDTH)),
                        more > 0 ? Stream.of("and " + more + " more") : Stream.empty()));
        return String.join("\n", lines) + "\n";
    }

    private static String run(String side, AppSummary run) {
        return side + ": " + SafeText.line(run.title(), 60) + " (" + SafeText.line(run.appId(), 50) + "), started "
                + PageFormat.time(run.startTime());
    }

    private static Stream<String> rows(DataTable table) {
        return table.rows().stream()
                .limit(TOP)
                .map(row -> String.format(
                                Locale.ROOT,
                                "%13s  %12s to %-12s %s",
                                row.cells().get(2),
                                row.cells().get(0),
                                row.cells().get(1),
                                SafeText.line(row.name(), 60))
                        + (row.detail().isEmpty() ? "" : "\n" + " ".repeat(17) + wrap(row.detail(), " ".repeat(17))));
    }

    private static void section(List<String> lines, String heading, Stream<String> rows) {
        List<String> own = rows.map(row -> "  " + row).toList();
        if (!own.isEmpty()) {
            lines.add("\n" + heading);
            lines.addAll(own);
        }
    }

    private static String wrap(String text, String indent) {
        return WordUtils.wrap(SafeText.line(text), WIDTH - indent.length(), "\n" + indent, false);
    }
}
