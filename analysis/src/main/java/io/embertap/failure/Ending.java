package io.embertap.failure;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Workloads;
import io.embertap.driver.cause.Causes;
import io.embertap.driver.cause.FailureCause;
import io.embertap.profile.ErrorText;
import io.embertap.profile.Errors;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunOutcome;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended, from the best evidence that it has.
 *
 * @param outcome null while it runs, or while its program may yet say
 * @param inferred whether only the last work in its log shows it
 * @param fatal what ended it, if it failed or was killed
 */
public record Ending(
        @Nullable RunOutcome outcome, @Nullable Integer exitCode, boolean inferred, Errors.@Nullable Incident fatal) {
    /** A program that ends later than this after an error was not ended by it. */
    private static final long MAX_DYING_MS = 60_000;

    /** By default, Spark gives up on no app for fewer dead executors. */
    private static final int MIN_FATAL_DEATHS = 3;

    /** The driver's own word first, since it can tell a signal from an error. */
    private static final List<String> WITNESSES =
            List.of(ProgramExit.DRIVER, RunProfile.CONTEXT, ProgramExit.CLUSTER, ProgramExit.LAUNCHER);

    public static Ending of(Profile profile) {
        RunProfile run = profile.run();
        if (run.state == RunProfile.State.RUNNING || run.awaitsExit) {
            return new Ending(null, null, false, null);
        }
        List<ProgramExit> exits =
                WITNESSES.stream().map(run.exits::get).filter(Objects::nonNull).toList();
        Integer code = exits.stream()
                .map(exit -> exit.exitCode)
                .filter(Objects::nonNull)
                .reduce((inner, outer) -> outer)
                .orElse(null);
        ProgramExit cluster = run.exits.get(ProgramExit.CLUSTER);
        if (cluster != null
                && FailureCause.named(cluster.failureCause) == FailureCause.CONTAINER_MEMORY
                && exits.get(0).outcome == RunOutcome.KILLED) {
            // YARN ends such a container with the same signal as for a person's kill.
            return new Ending(
                    RunOutcome.FAILED, code, false, Errors.Incident.of(cluster.failureCause, null, cluster.time));
        }
        if (cluster != null
                && cluster.outcome == RunOutcome.KILLED
                && run.app.placement.manager == ClusterManager.YARN) {
            // YARN kills only an app that still runs, so any error of the program's came of the kill.
            return new Ending(RunOutcome.KILLED, code, false, fatal(RunOutcome.KILLED, exits, profile.errors()));
        }
        for (ProgramExit exit : exits) {
            if (exit.outcome == RunOutcome.FAILED || exit.outcome == RunOutcome.KILLED) {
                return new Ending(exit.outcome, code, false, fatal(exit.outcome, exits, profile.errors()));
            }
        }
        if (exits.stream().anyMatch(exit -> exit.outcome == RunOutcome.SUCCEEDED)) {
            return new Ending(RunOutcome.SUCCEEDED, code, false, null);
        }
        return run.replayed ? ofLog(run, profile.errors()) : new Ending(RunOutcome.UNKNOWN, null, false, null);
    }

    /** A log has no word of the program, so it never shows success. */
    private static Ending ofLog(RunProfile run, Errors errors) {
        Errors.Incident last = unanswered(errors);
        boolean batch = !Workloads.isShell(run.app.workload);
        if (run.endTime != null
                && batch
                && last != null
                && last.kind() != FailureCause.CANCELLED
                && run.endTime - last.time <= MAX_DYING_MS) {
            return new Ending(RunOutcome.FAILED, null, true, last);
        } else if (errors.cutShort != null && run.streamEvents == 0) {
            return new Ending(RunOutcome.KILLED, null, true, errors.cutShort);
        }
        return new Ending(RunOutcome.UNKNOWN, null, false, null);
    }

    private static Errors.Incident fatal(RunOutcome outcome, List<ProgramExit> exits, Errors errors) {
        long time = exits.get(0).time;
        if (outcome == RunOutcome.KILLED) {
            FailureCause cause = exits.stream()
                    .map(Ending::told)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(FailureCause.STOPPED);
            return Errors.Incident.of(cause.id(), null, time);
        }
        for (ProgramExit exit : exits) {
            if (exit.failureCause != null) {
                return withItsWork(Errors.Incident.of(exit.failureCause, exit.error, exit.time), exits, errors);
            }
        }
        Optional<FailureCause> byCode =
                exits.stream().map(Ending::told).filter(Objects::nonNull).findFirst();
        Errors.Incident last = unanswered(errors);
        if (byCode.isPresent()) {
            return Errors.Incident.of(byCode.get().id(), null, time);
        } else if (last != null && time - last.time <= MAX_DYING_MS) {
            return last;
        }
        // In local mode a task's fatal error ends the JVM before its job can fail.
        return requireNonNullElse(errors.deaths.get("driver"), Errors.Incident.of(null, null, time));
    }

    /** The program's own error has its line, and the job or query that it came from has the rest. */
    private static Errors.Incident withItsWork(Errors.Incident thrown, List<ProgramExit> exits, Errors errors) {
        if (thrown.kind() == FailureCause.STOPPED) {
            // The program only met a context that something else had stopped.
            Errors.Incident stopper = exits.stream()
                    .map(Ending::told)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(cause -> Errors.Incident.of(cause.id(), thrown.error, thrown.time))
                    .orElse(errors.deaths.getOrDefault("driver", gaveUp(thrown, errors)));
            return requireNonNullElse(stopper, thrown);
        }
        ErrorText.Location place = new ErrorText(thrown.error).location();
        for (int index = errors.work.size() - 1; index >= 0; index--) {
            Errors.Incident work = errors.work.get(index);
            ErrorText.Location workPlace = new ErrorText(work.error).location();
            boolean open = !errors.wasPassed(work);
            boolean vague =
                    thrown.kind() == FailureCause.UNKNOWN || thrown.kind().isSymptom();
            boolean sameCause = work.cause.equals(thrown.cause);
            boolean samePlace = place != null && workPlace != null && place.line() == workPlace.line();
            if ((sameCause && samePlace)
                    || (open
                            && (vague
                                    || (sameCause
                                            && (thrown.kind() != FailureCause.USER_CODE || workPlace == null))))) {
                return work.as(
                        vague ? work.cause : thrown.cause,
                        vague && !sameCause && workPlace != null ? work.error : thrown.error);
            }
        }
        return thrown;
    }

    /** In YARN's client mode, the driver's context is stopped without a reason when too many executors have died. */
    private static Errors.@Nullable Incident gaveUp(Errors.Incident stopped, Errors errors) {
        boolean dying = errors.deaths.size() >= MIN_FATAL_DEATHS
                && errors.deaths.values().stream()
                        .anyMatch(death ->
                                !death.kind().isSymptom() && Math.abs(stopped.time - death.time) <= MAX_DYING_MS);
        return dying
                ? requireNonNullElse(errors.cutShort, stopped)
                        .as(FailureCause.EXECUTORS_CANNOT_START.id(), stopped.error)
                : null;
    }

    private static @Nullable FailureCause told(ProgramExit exit) {
        return exit.exitCode == null ? null : Causes.ofExitCode(exit.exitCode);
    }

    private static Errors.@Nullable Incident unanswered(Errors errors) {
        Errors.Incident last = errors.lastWork();
        return last == null || errors.wasPassed(last) ? null : last;
    }
}
