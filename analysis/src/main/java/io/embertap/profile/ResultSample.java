package io.embertap.profile;

import io.embertap.protocol.QueryResult;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One execution of a comparable query, with what is needed to tell it from another. The query is its title. */
public record ResultSample(
        String runId,
        String appId,
        String appName,
        String cluster,
        @Nullable String query,
        QueryResult result,
        Map<String, String> settings) {}
