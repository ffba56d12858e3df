package io.embertap.view;

import io.embertap.profile.TaskTotals;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A run's totals by name, in an eighth of a hash map's memory. Each replica holds those of every listed run. */
final class Figures extends AbstractMap<String, Long> {
    private static final List<String> NAMES =
            List.copyOf(TaskFigures.of(new TaskTotals()).keySet());
    private static final Map<String, Integer> POSITIONS = IntStream.range(0, NAMES.size())
            .boxed()
            .collect(Collectors.toUnmodifiableMap(NAMES::get, position -> position));

    private final long[] values = new long[NAMES.size()];

    /** A name that this release does not know is left out. */
    Figures(Map<String, Long> figures) {
        Arrays.setAll(values, position -> figures.getOrDefault(NAMES.get(position), 0L));
    }

    @Override
    public @Nullable Long get(Object name) {
        Integer position = POSITIONS.get(name);
        return position == null ? null : values[position];
    }

    @Override
    public Set<Entry<String, Long>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, Long>> iterator() {
                return IntStream.range(0, values.length)
                        .mapToObj(position -> Map.entry(NAMES.get(position), values[position]))
                        .iterator();
            }

            @Override
            public int size() {
                return values.length;
            }
        };
    }
}
