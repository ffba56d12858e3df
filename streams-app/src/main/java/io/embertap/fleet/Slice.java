package io.embertap.fleet;

import java.util.AbstractList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list, with the cursors of the pages beside it.
 *
 * @param offset how many items come before it
 * @param previous empty for the first page, and null if this is the first
 */
public record Slice<T>(
        List<T> items,
        int offset,
        int total,
        @Nullable String previous,
        @Nullable String next) {
    private static final int DIGITS = 19;

    /** The items must be in the order of their keys. A cursor is the key at which its page starts. */
    public static <T> Slice<T> of(List<T> all, Function<T, String> key, String cursor, int limit) {
        List<String> keys = new AbstractList<>() {
            @Override
            public String get(int index) {
                return key.apply(all.get(index));
            }

            @Override
            public int size() {
                return all.size();
            }
        };
        int found = Collections.binarySearch(keys, cursor);
        int from = found >= 0 ? found : -found - 1;
        int to = Math.min(all.size(), from + limit);
        return new Slice<>(
                List.copyOf(all.subList(from, to)),
                from,
                all.size(),
                from == 0 ? null : from <= limit ? "" : keys.get(from - limit),
                to == all.size() ? null : keys.get(to));
    }

    /** Orders the items by a figure, the greatest first, and takes a page of them. */
    public static <T> Slice<T> ranked(
            List<T> all, ToLongFunction<T> figure, Function<T, String> id, String cursor, int limit) {
        List<T> sorted = all.stream()
                .sorted(Comparator.<T>comparingLong(item -> -Math.max(0, figure.applyAsLong(item)))
                        .thenComparing(id))
                .toList();
        return of(sorted, item -> greatestFirst(figure.applyAsLong(item)) + "-" + id.apply(item), cursor, limit);
    }

    public <R> Slice<R> map(Function<T, R> view) {
        return new Slice<>(items.stream().map(view).toList(), offset, total, previous, next);
    }

    static String greatestFirst(long figure) {
        String digits = Long.toString(Long.MAX_VALUE - Math.max(0, figure));
        return "0".repeat(DIGITS - digits.length()) + digits;
    }
}
