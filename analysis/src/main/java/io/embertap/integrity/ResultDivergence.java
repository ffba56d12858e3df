package io.embertap.integrity;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.RunRule;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import io.embertap.profile.Divergence;
import io.embertap.profile.Divergence.Doubt;
import io.embertap.profile.Profile;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Environment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The same query over the same input gave another result than before. All of a run's such queries are one finding. */
public final class ResultDivergence implements RunRule {
    private static final String RAPIDS_REMEDY = " With RAPIDS' UCX shuffle, a transport has delivered zeroed rows: try"
            + " spark.executorEnv.UCX_TLS=cuda_copy,tcp or spark.rapids.shuffle.ucx.useWakeup=false, or"
            + " spark.rapids.shuffle.mode=MULTITHREADED.";

    @Override
    public List<FindingType> types() {
        return List.of(FindingType.RESULT_DIVERGENCE);
    }

    @Override
    public List<Verdict> judge(Profile profile, long stallAfterMs, long now) {
        List<Divergence> firing = profile.resultChecks().divergences.stream()
                .filter(held -> held.hold().fires(now))
                .map(ResultChecks.Held::divergence)
                .sorted(Comparator.comparing(divergence -> !divergence.doubts().isEmpty()))
                .toList();
        if (firing.isEmpty()) {
            return List.of();
        }
        RunProfile run = profile.run();
        Divergence worst = firing.get(0);
        Divergence.Side reference = worst.reference();
        boolean sameRun = reference.runId().equals(run.runId);
        List<AffectedApp> members = new ArrayList<>(List.of(AffectedApp.of(run.key, run.app)));
        if (!sameRun) {
            // The later run's labels and mutes decide who hears of it.
            members.add(new AffectedApp(
                    reference.runId(), reference.appId(), reference.cluster(), run.app.labels, run.app.mute));
        }
        boolean sure = worst.doubts().isEmpty();
        return List.of(new Verdict(
                FindingType.RESULT_DIVERGENCE,
                sure ? Severity.CRITICAL : Severity.WARNING,
                sure ? Confidence.CONFIRMED : Confidence.SUSPECTED,
                members,
                "SQL execution " + inWords(worst.current()) + " of " + run.app.name
                        + " gave another result than execution "
                        + (Objects.equals(reference.query(), worst.current().query())
                                ? String.valueOf(reference.sqlId())
                                : inWords(reference))
                        + (sameRun ? "" : " of " + reference.appId())
                        + ", for the same query over the same input ("
                        + difference(worst) + ")."
                        + (sure
                                ? " One of them is wrong."
                                : worst.doubts().stream()
                                        .map(ResultDivergence::explain)
                                        .collect(Collectors.joining())),
                new Evidence()
                        .with("mismatchedQueries", profile.resultChecks().mismatched)
                        .with(
                                "queries",
                                firing.stream().map(ResultDivergence::describe).toList())
                        .build(),
                "Hold back both outputs, and run the query once more to see which result repeats. Look first at the settings"
                        + " that differed." + shuffleRemedy(profile, worst)));
    }

    private static String inWords(Divergence.Side side) {
        return side.sqlId() + (side.query() == null ? "" : " (" + side.query() + ")");
    }

    private static String difference(Divergence divergence) {
        if (divergence.current().rows() != divergence.reference().rows()) {
            return Words.count(divergence.current().rows(), "row") + " against "
                    + divergence.reference().rows();
        }
        return divergence.floatsOnly() ? "floating-point values differ" : "values differ";
    }

    private static String explain(Doubt doubt) {
        return switch (doubt) {
            case ROUNDING -> " It may be rounding, if large terms of a sum cancel.";
            case USER_CODE -> " A UDF may be random, read outside data, or have changed under the same code version.";
            case OTHER_ENGINE -> " The two ran with different plugins, which may compute some values differently.";
            case REWRITABLE_INPUT -> " An input file may have been rewritten after Spark listed it.";
            case SEEN_BEFORE -> " This result has been reported before.";
            case NEVER_REPEATS -> " The query has never given the same result twice.";
        };
    }

    private static String shuffleRemedy(Profile profile, Divergence divergence) {
        boolean rapids = profile.run().usesGpu
                || String.valueOf(requireNonNullElse(profile.environment(), new Environment())
                                .settings
                                .get("spark.shuffle.manager"))
                        .contains("Rapids")
                || divergence.settings().stream()
                        .anyMatch(change -> change.property().startsWith("spark.rapids."));
        if (rapids) {
            return RAPIDS_REMEDY;
        }
        return profile.run().app.shuffleCheck.equals(CheckStates.OFF)
                ? " Embertap's shuffle manager would name the executor and host, if a shuffle is at fault."
                : "";
    }

    private static Map<String, Object> describe(Divergence divergence) {
        return new Evidence()
                .with("query", divergence.current().query())
                .with("current", describe(divergence.current()))
                .with("reference", describe(divergence.reference()))
                .with("referenceCount", divergence.referenceCount())
                .with("floatsOnly", divergence.floatsOnly())
                .with("doubts", Words.constants(divergence.doubts()))
                .with(
                        "settings",
                        divergence.settings().stream()
                                .map(change -> new Evidence()
                                        .with("property", change.property())
                                        .with("reference", change.reference())
                                        .with("current", change.current())
                                        .build())
                                .toList())
                .with("queryKey", divergence.queryKey())
                .with("inputKey", divergence.inputKey())
                .build();
    }

    private static Map<String, Object> describe(Divergence.Side side) {
        return new Evidence()
                .with("runId", side.runId())
                .with("appId", side.appId())
                .with("name", side.appName())
                .with("sqlId", side.sqlId())
                .with("query", side.query())
                .with("time", side.time())
                .with("rows", side.rows())
                .build();
    }
}
