package io.embertap.protocol;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The reasons for which a shuffle goes unsealed. */
public final class SealGap {
    public static final String COLUMN_TYPE = "column_type";
    public static final String AGGREGATE_BUFFER = "aggregate_buffer";
    public static final String ENGINE = "engine";
    public static final String STREAMING = "streaming";
    public static final String NOT_AN_EXCHANGE = "not_an_exchange";
    public static final String SWITCHED_OFF = "switched_off";
    public static final String UNSUPPORTED = "unsupported";

    public static final List<String> ALL = Collections.unmodifiableList(Arrays.asList(
            COLUMN_TYPE, AGGREGATE_BUFFER, ENGINE, STREAMING, NOT_AN_EXCHANGE, SWITCHED_OFF, UNSUPPORTED));

    private SealGap() {}
}
