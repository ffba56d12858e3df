package io.embertap.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The life cycle of the findings of one scope, a run or a cluster: each fires once, is updated in place and resolves. */
final class FindingLedger {
    private static final Table<Finding> FIRING = RunTables.FIRING;

    private final Transaction rows;
    private final String prefix;
    private final long retentionMs;

    FindingLedger(Transaction rows, String scope, long retentionMs) {
        this.rows = rows;
        this.prefix = scope + "/";
        this.retentionMs = retentionMs;
    }

    List<Finding> firing() {
        return rows.list(FIRING, prefix);
    }

    /** Resolves all that fire. */
    void resolveAll(Finding.Resolution why, long now, Outcome outcome) {
        reconcile(List.of(), over -> why, now, outcome);
    }

    /**
     * Makes the firing findings match the verdicts. A verdict continues the finding with which it shares a run.
     *
     * @param why says why a finding with no verdict is over, or gives null to leave it firing
     */
    void reconcile(
            List<Verdict> verdicts, Function<Finding, Finding.@Nullable Resolution> why, long now, Outcome outcome) {
        List<Finding> unmatched = new ArrayList<>(firing());
        unmatched.sort(Comparator.comparingLong(Finding::firedAt));
        for (Verdict verdict : verdicts) {
            Set<String> runIds =
                    verdict.members().stream().map(AffectedApp::runId).collect(Collectors.toSet());
            // An app without the listener has no run, and is known by its app id alone.
            Set<String> unheard = verdict.members().stream()
                    .filter(member -> member.runId().isEmpty())
                    .map(AffectedApp::appId)
                    .collect(Collectors.toSet());
            Finding before = unmatched.stream()
                    .filter(finding -> finding.is(verdict.type())
                            && (finding.runIds().stream().anyMatch(runIds::contains)
                                    || finding.appIds().stream().anyMatch(unheard::contains)))
                    .findFirst()
                    .orElse(null);
            Finding after = before == null
                    ? finding(verdict, newId(verdict, now), now)
                    : finding(verdict, before.id(), before.firedAt());
            unmatched.remove(before);
            if (!after.equals(before)) {
                outcome.findings.add(rows.put(FIRING, prefix + after.id(), after));
            }
        }
        for (Finding over : unmatched) {
            Finding.Resolution resolution = why.apply(over);
            if (resolution != null) {
                rows.delete(FIRING, prefix + over.id());
                outcome.findings.add(over.resolve(now, resolution));
                new Timer(now + retentionMs, Timer.Kind.EXPIRE_FINDING, over.id()).set(rows);
            }
        }
    }

    private String newId(Verdict verdict, long now) {
        String identity = prefix + verdict.type().id() + "/"
                + verdict.members().get(0).runId() + verdict.members().get(0).appId() + "/" + now;
        return UUID.nameUUIDFromBytes(identity.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(16);
    }

    private static Finding finding(Verdict verdict, String id, long firedAt) {
        List<AffectedApp> members = verdict.members();
        Map<String, String> shared = new TreeMap<>(members.get(0).labels());
        members.forEach(member -> shared.entrySet().retainAll(member.labels().entrySet()));
        // One team cannot mute a deadlock for another.
        boolean muted = verdict.severity() == Severity.CRITICAL
                && members.stream()
                        .allMatch(
                                member -> member.mute().contains(verdict.type().id()));
        return new Finding(
                id,
                verdict.type().id(),
                muted ? Severity.WARNING : verdict.severity(),
                verdict.confidence(),
                Finding.State.FIRING,
                members.get(0).cluster(),
                members.stream()
                        .map(AffectedApp::runId)
                        .filter(runId -> !runId.isEmpty())
                        .toList(),
                members.stream().map(AffectedApp::appId).toList(),
                shared,
                verdict.summary(),
                verdict.evidence(),
                verdict.remedy(),
                verdict.victims(),
                muted,
                firedAt,
                null,
                null);
    }
}
