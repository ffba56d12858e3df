package io.embertap.profile;

import io.embertap.protocol.QueryResult;
import java.util.Map;

/** One execution of a comparable query, with what is needed to tell it from another. */
public record ResultSample(
        String runId, String appId, String appName, String cluster, QueryResult result, Map<String, String> settings) {}
