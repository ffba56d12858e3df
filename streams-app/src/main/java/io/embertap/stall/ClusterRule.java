package io.embertap.stall;

import io.embertap.finding.Verdict;
import java.util.List;

/** A rule over all the apps of one cluster. */
public interface ClusterRule {
    /** In order: each rule sees the verdicts of those before it. */
    List<ClusterRule> ALL = List.of(new SuspectedDeadlock(), new ExecutorStarvation());

    List<Verdict> judge(ClusterState cluster, List<Verdict> earlier);
}
