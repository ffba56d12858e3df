package io.embertap.analysis.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** A kind of row. Its name is part of each stored key, so it must never change. */
public record Table<T>(String name, Class<T> type) {
    /** Pads a number, so that keys sort by it. */
    public static String sortable(long number) {
        String digits = Long.toString(Math.max(0, number));
        return "0".repeat(Math.max(0, 13 - digits.length())) + digits;
    }

    /** Makes a user's text one segment of a key, so that no prefix scan can run into its neighbour's rows. */
    public static String segment(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
