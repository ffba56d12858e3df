package io.embertap.stall;

import io.embertap.finding.Verdict;
import java.util.ArrayList;
import java.util.List;

/** A rule over all the apps of one cluster. */
public interface ClusterRule {
    /** In order: each rule sees the verdicts of those before it. */
    List<ClusterRule> ALL =
            List.of(new CapacityDeadlock(), new SuspectedDeadlock(), new ExecutorStarvation(), new SilentDrivers());

    List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier);

    static List<Verdict> judgeAll(ClusterState cluster) {
        Diagnosis diagnosis = new Diagnosis(cluster);
        List<Verdict> verdicts = new ArrayList<>();
        for (ClusterRule rule : ALL) {
            verdicts.addAll(rule.judge(cluster, diagnosis, List.copyOf(verdicts)));
        }
        return verdicts;
    }
}
