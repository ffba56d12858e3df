package io.embertap.finding;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a rule sees right now. The ledger turns a series of verdicts into one finding. */
public record Verdict(
        String type,
        Severity severity,
        Confidence confidence,
        List<Member> members,
        String summary,
        Map<String, Object> evidence,
        String remedy,
        @Nullable List<String> victims) {
    public Verdict(
            String type,
            Severity severity,
            Confidence confidence,
            List<Member> members,
            String summary,
            Map<String, Object> evidence,
            String remedy) {
        this(type, severity, confidence, members, summary, evidence, remedy, null);
    }
}
