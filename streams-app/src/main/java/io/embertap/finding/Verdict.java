package io.embertap.finding;

import java.util.List;
import java.util.Map;

/** What a rule sees right now. The ledger turns a series of verdicts into one finding. */
public record Verdict(
        String type,
        Severity severity,
        Confidence confidence,
        List<Member> members,
        String summary,
        Map<String, Object> evidence,
        String remedy) {}
