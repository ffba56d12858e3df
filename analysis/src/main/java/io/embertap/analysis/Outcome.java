package io.embertap.analysis;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.capacity.ClusterSummary;
import io.embertap.capacity.Demand;
import io.embertap.cost.Account;
import io.embertap.cost.RunUsage;
import io.embertap.failure.RunReport;
import io.embertap.finding.Finding;
import io.embertap.finding.RuleFaults;
import io.embertap.profile.Comparison;
import io.embertap.profile.ResultSample;
import io.embertap.tuning.history.RunCosts;
import io.embertap.tuning.loop.Observation;
import io.embertap.tuning.loop.WorkloadTuning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one step has to publish. */
public final class Outcome {
    public final List<StoredProfile> profiles = new ArrayList<>();
    public final List<StoredProfile> newAdvice = new ArrayList<>();
    public final List<Finding> findings = new ArrayList<>();
    public final List<Demand> demands = new ArrayList<>();
    public final List<ClusterSummary> clusters = new ArrayList<>();
    public final List<RunReport> reports = new ArrayList<>();
    public final List<ResultSample> samples = new ArrayList<>();
    public final List<RunCosts> finishedRuns = new ArrayList<>();
    public final List<Observation> observations = new ArrayList<>();
    public final Map<String, WorkloadTuning> tunings = new LinkedHashMap<>();
    public final List<String> expiredTuningKeys = new ArrayList<>();
    public final List<RunUsage> usages = new ArrayList<>();
    public final Map<String, Account> accounts = new LinkedHashMap<>();
    public final List<String> expiredAccountIds = new ArrayList<>();
    public final List<Comparison> comparisons = new ArrayList<>();
    public final List<String> expiredRunIds = new ArrayList<>();
    public final List<String> expiredFindingIds = new ArrayList<>();

    public final RuleFaults faults = new RuleFaults();
}
