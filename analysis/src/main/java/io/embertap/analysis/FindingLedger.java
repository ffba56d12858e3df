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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life cycle of the findings of one scope, a run or a cluster: each fires once, is updated in place and resolves. */
final class FindingLedger {
    private static final Table<Finding> FIRING = RunTables.FIRING;

    private static final Comparator<Finding> AGE =
            Comparator.comparingLong(Finding::firedAt).thenComparing(Finding::id);

    /** One of a finding's apps. An app without the listener has no run, and is known by its app id alone. */
    private record Member(String type, String runId, String appId) {}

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
        Map<String, Finding> unmatched = new LinkedHashMap<>();
        Map<Member, List<Finding>> byMember = new HashMap<>();
        firing().stream().sorted(AGE).forEachOrdered(finding -> {
            unmatched.put(finding.id(), finding);
            Stream.concat(
                            finding.runIds().stream().map(runId -> new Member(finding.type(), runId, "")),
                            finding.appIds().stream().map(appId -> new Member(finding.type(), "", appId)))
                    .forEach(member -> byMember.computeIfAbsent(member, first -> new ArrayList<>())
                            .add(finding));
        });
        for (Verdict verdict : verdicts) {
            Finding before = verdict.members().stream()
                    .map(app -> new Member(
                            verdict.type().id(), app.runId(), app.runId().isEmpty() ? app.appId() : ""))
                    .flatMap(member -> byMember.getOrDefault(member, List.of()).stream())
                    .filter(finding -> unmatched.containsKey(finding.id()))
                    .min(AGE)
                    .orElse(null);
            Finding after = before == null
                    ? finding(verdict, newId(verdict, now), now)
                    : finding(verdict, before.id(), before.firedAt());
            unmatched.remove(after.id());
            if (!after.equals(before)) {
                outcome.findings.add(rows.put(FIRING, prefix + after.id(), after));
            }
        }
        for (Finding over : unmatched.values()) {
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
