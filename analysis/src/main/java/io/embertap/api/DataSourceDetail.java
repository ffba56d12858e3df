package io.embertap.api;

import io.embertap.profile.SqlProfile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One place that was read or written, with the sums over its uses. */
public record DataSourceDetail(
        boolean written,
        @Nullable String format,
        @Nullable String location,
        int uses,
        @Nullable Long rows,
        @Nullable Long bytes,
        @Nullable Long files) {

    /** The largest first. */
    static List<DataSourceDetail> of(List<SqlProfile> executions) {
        Map<String, DataSourceDetail> byPlace = new TreeMap<>();
        executions.stream()
                .flatMap(sql -> sql.dataSources.stream())
                .forEach(use -> byPlace.merge(
                        use.written + " " + use.format + " " + use.location,
                        new DataSourceDetail(use.written, use.format, use.location, 1, use.rows, use.bytes, use.files),
                        DataSourceDetail::plus));
        return byPlace.values().stream()
                .sorted(Comparator.comparingLong(place -> -Objects.requireNonNullElse(place.bytes, 0L)))
                .toList();
    }

    private DataSourceDetail plus(DataSourceDetail other) {
        return new DataSourceDetail(
                written,
                format,
                location,
                uses + other.uses,
                sum(rows, other.rows),
                sum(bytes, other.bytes),
                sum(files, other.files));
    }

    private static @Nullable Long sum(@Nullable Long one, @Nullable Long other) {
        return one == null ? other : Long.valueOf(one + Objects.requireNonNullElse(other, 0L));
    }
}
