package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;

/** Where a driver has stayed while its app ran no task. */
public final class DriverHang {
    public static final String COMMIT = "commit";
    public static final String LISTING = "file_listing";
    public static final String PLANNING = "planning";

    /** Any other part of a query. */
    public static final String QUERY = "query";

    /** The program is over, and other threads keep its JVM and its executors. */
    public static final String OUTLIVED = "outlived_program";

    @Text(Text.Kind.ID)
    public String place = QUERY;

    /** From the first look that found it there to the latest. */
    public long durationMs;

    public List<ThreadSample> threads = new ArrayList<>();
}
