package io.embertap.page;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of text, each with an optional bar in its second column. */
public record DataTable(List<String> headings, List<Entry> rows, String note) {
    /** One row. Its name heads it, with the detail beneath. */
    public record Entry(
            String name,
            String detail,
            List<Bar> bars,
            List<String> cells,
            @Nullable String link) {
        public Entry(String name, String detail, List<Bar> bars, List<String> cells) {
            this(name, detail, bars, cells, null);
        }
    }

    /** A part of a row's bar, between two shares of its width. Later parts are drawn over earlier ones. */
    public record Bar(double from, double to, String tone) {
        private static final double THINNEST = 0.006;

        public String x() {
            return PageFormat.share(Math.min(from, 1 - THINNEST));
        }

        public String width() {
            return PageFormat.share(Math.max(THINNEST, to - from));
        }
    }

    /** Says so if only some of the things are listed. */
    static String some(int listed, int all, String which) {
        return all > listed ? listed + " of " + PageFormat.count(all) + ": " + which + "." : "";
    }

    /** On a narrow screen, the cells of all but the smallest tables wrap. */
    public String style() {
        return hasBars() ? "bars" : headings.size() > 3 ? "bars figures" : "plain";
    }

    public boolean hasBars() {
        return headings.size() > 1
                && !rows.isEmpty()
                && headings.size() == rows.get(0).cells.size() + 2;
    }
}
