package io.embertap.finding;

import io.embertap.driver.app.FindingType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a rule sees right now. The ledger turns a series of verdicts into one finding. */
public record Verdict(
        FindingType type,
        Severity severity,
        Confidence confidence,
        List<AffectedApp> members,
        String summary,
        Map<String, Object> evidence,
        String remedy,
        @Nullable List<String> victims) {
    public Verdict {
        boolean allowed = switch (type.urgency) {
            case ADVISES -> severity == Severity.INFO;
            case WARNS -> severity != Severity.CRITICAL;
            case MAY_PAGE -> true;
        };
        if (!allowed) {
            throw new IllegalArgumentException(type.id() + " cannot be " + severity);
        }
    }

    public Verdict(
            FindingType type,
            Severity severity,
            Confidence confidence,
            List<AffectedApp> members,
            String summary,
            Map<String, Object> evidence,
            String remedy) {
        this(type, severity, confidence, members, summary, evidence, remedy, null);
    }
}
