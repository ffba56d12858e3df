package io.embertap.stall;

import io.embertap.capacity.Margin;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import java.util.List;
import java.util.Optional;

/** Nothing keeps enough drivers for a deadlock from starting together, and nearly that many have. */
final class DeadlockRisk implements ClusterRule {

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.DEADLOCK_RISK);
    }

    @Override
    public List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier) {
        if (!diagnosis.isKnown()) {
            return cluster.unchanged(FindingType.DEADLOCK_RISK);
        }
        Margin margin = cluster.history().margin;
        Sighting kind = cluster.history().nearest;
        Long since = cluster.history().atRiskSince;
        if (margin == null || kind == null || since == null) {
            return List.of();
        }
        Optional<Finding> firing =
                cluster.firing(FindingType.DEADLOCK_RISK).stream().findFirst();
        // A deadlock that has formed has a finding of its own, with the same fix.
        if (firing.isEmpty()
                && (cluster.capacityAt() - since < cluster.stallAfterMs()
                        || !diagnosis.deadlocks.groups().isEmpty())) {
            return List.of();
        }
        // It stays one finding by keeping the app that first showed it.
        String appId = firing.map(finding -> finding.appIds().get(0)).orElse(kind.appId());
        return List.of(new Verdict(
                FindingType.DEADLOCK_RISK,
                Severity.WARNING,
                Confidence.CONFIRMED,
                List.of(AffectedApp.unheard(appId, cluster.name(), "")),
                margin.deadlockAt() + " drivers that start together can deadlock cluster " + cluster.name()
                        + ", and nothing prevents that many. It has run " + margin.mostAtOnce()
                        + " at once, with drivers of "
                        + Waiters.inWords(margin.driver()) + " and executors of " + Waiters.inWords(margin.executor())
                        + ".",
                Evidence.of(margin),
                LastingFixes.of(margin, kind.shape(), diagnosis.capacity)));
    }
}
