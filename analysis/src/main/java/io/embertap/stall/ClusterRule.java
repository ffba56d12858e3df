package io.embertap.stall;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.RuleFaults;
import io.embertap.finding.Verdict;
import java.util.ArrayList;
import java.util.List;

/** A rule over all the apps of one cluster. */
public interface ClusterRule {
    /** In order: each rule sees the verdicts of those before it. */
    List<ClusterRule> ALL = List.of(
            new CapacityDeadlock(),
            new SuspectedDeadlock(),
            new ExecutorStarvation(),
            new SilentDrivers(),
            new UnstartedApps(),
            new DeadlockRisk());

    List<Verdict> judge(ClusterState cluster, Diagnosis diagnosis, List<Verdict> earlier);

    /** The types of the findings that it decides. */
    List<FindingType> types();

    static List<Verdict> judgeAll(ClusterState cluster, RuleFaults faults) {
        // If the snapshot cannot be read, the rules still have the heartbeats.
        List<Diagnosis> diagnoses = new ArrayList<>();
        faults.guard(() -> diagnoses.add(new Diagnosis(cluster)), FindingType.SCHEDULING_DEADLOCK);
        Diagnosis diagnosis = diagnoses.isEmpty() ? new Diagnosis(cluster.withoutCapacity()) : diagnoses.get(0);
        List<Verdict> verdicts = new ArrayList<>();
        for (ClusterRule rule : ALL) {
            faults.guard(
                    () -> verdicts.addAll(rule.judge(cluster, diagnosis, List.copyOf(verdicts))),
                    rule.types().toArray(FindingType[]::new));
        }
        return verdicts;
    }
}
