package io.embertap.tuning.history;

import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Workloads;
import io.embertap.driver.text.SettingsAllowList;
import io.embertap.finding.AffectedApp;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.Environment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one finished run took.
 *
 * @param stages its heaviest kinds of stage, by what they are made of, since stage ids shift between runs
 * @param outputRecords absent in format version 1
 * @param sentWorkload its listener's name for the workload, if that is another, under which older runs may be stored
 * @param inherited the runs that were found there, on their way to the workload's history
 */
public record RunCosts(
        AffectedApp member,
        String workload,
        long startTime,
        long durationMs,
        long coreTimeMs,
        long inputBytes,
        Map<String, Stage> stages,
        Map<String, String> settings,
        @Nullable Long outputRecords,
        @Nullable String sentWorkload,
        @Nullable List<RunCosts> inherited) {
    private static final int MAX_STAGES = 20;

    /** The stages of one kind. The id is that of the heaviest. */
    public record Stage(int stageId, @Nullable String name, long taskTimeMs) {}

    /** Returns nothing for a run that is no measure of its workload: one that failed, streamed or is incomplete. */
    public static Optional<RunCosts> of(Profile profile) {
        RunProfile run = profile.run();
        Environment environment = profile.environment();
        if (run.endTime == null
                || environment == null
                || !run.losses.none()
                || run.jobs.failed > 0
                || run.jobs.succeeded == 0
                || run.streamEvents > 0
                || Workloads.isAnonymous(run.app.workload)) {
            return Optional.empty();
        }
        Map<String, Stage> stages = new TreeMap<>();
        for (StageProfile stage : profile.heaviestStages()) {
            String signature = stage.signature();
            if (stages.size() < MAX_STAGES || stages.containsKey(signature)) {
                stages.merge(
                        signature,
                        new Stage(stage.stageId, stage.name, stage.totals.get(DURATION)),
                        (first, next) -> new Stage(first.stageId, first.name, first.taskTimeMs + next.taskTimeMs));
            }
        }
        return Optional.of(new RunCosts(
                AffectedApp.of(run.key, run.app),
                run.app.workload,
                run.key.startTime,
                run.endTime - run.key.startTime,
                profile.timeline().coreTimeMs(),
                run.totals.get(INPUT_BYTES),
                stages,
                settingsOf(environment, run),
                run.totals.get(OUTPUT_RECORDS),
                run.sentWorkload,
                null));
    }

    /** The same run, bound for its own workload's history. */
    public RunCosts inheriting(@Nullable List<RunCosts> others) {
        return new RunCosts(
                member,
                workload,
                startTime,
                durationMs,
                coreTimeMs,
                inputBytes,
                stages,
                settings,
                outputRecords,
                null,
                others);
    }

    public String historyKey() {
        return member.workloadKey(requireNonNullElse(sentWorkload, workload));
    }

    private static Map<String, String> settingsOf(Environment environment, RunProfile run) {
        Map<String, String> settings = new TreeMap<>(environment.settings);
        settings.keySet().removeIf(SettingsAllowList::isOwnToEachRun);
        settings.put("sparkVersion", requireNonNullElse(run.app.sparkVersion, ""));
        return settings;
    }
}
