package io.embertap.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.text.EventCauses;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunOutcome;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The end of a driver, as its cluster saw it.
 *
 * @param driverId its pod, as {@code namespace/name}, its id on a standalone master, or its YARN app's id
 * @param attempt the last attempt of a YARN app
 */
public record DriverExit(
        String driverId,
        RunOutcome outcome,
        @Nullable Integer exitCode,
        @Nullable FailureCause cause,
        @Nullable String attempt) {
    private static final Pattern YARN_ATTEMPT = Pattern.compile("/container_(?:e\\d+_)?\\d+_\\d+_0*(\\d+)_\\d+");

    private static final String SPARKS_CONTAINER = "spark-kubernetes-driver";

    DriverExit(String driverId, RunOutcome outcome, @Nullable Integer exitCode, @Nullable FailureCause cause) {
        this(driverId, outcome, exitCode, cause, null);
    }

    static Optional<DriverExit> of(Pod pod) {
        String id = pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
        PodStatus status = pod.getStatus();
        if (status == null) {
            return Optional.empty();
        }
        // A sidecar can keep the pod running after the driver has gone.
        Optional<ContainerStateTerminated> end = status.getContainerStatuses().stream()
                .min(Comparator.comparing(container -> !SPARKS_CONTAINER.equals(container.getName())))
                .map(ContainerStatus::getState)
                .map(ContainerState::getTerminated);
        Integer code = end.map(ContainerStateTerminated::getExitCode).orElse(null);
        if (end.filter(terminated -> "OOMKilled".equals(terminated.getReason())).isPresent()
                && !Objects.equals(code, 0)) {
            return Optional.of(new DriverExit(id, RunOutcome.FAILED, code, FailureCause.CONTAINER_MEMORY));
        } else if ("Evicted".equals(status.getReason())) {
            FailureCause cause = EventCauses.of("Evicted: " + status.getMessage(), false);
            return Optional.of(new DriverExit(id, RunOutcome.FAILED, code, cause));
        } else if (code != null && code != 0 && pod.getMetadata().getDeletionTimestamp() != null) {
            return Optional.of(new DriverExit(id, RunOutcome.KILLED, null, null));
        }
        return Optional.ofNullable(code).map(known -> new DriverExit(id, RunOutcome.ofExitCode(known), known, null));
    }

    static Optional<DriverExit> ofStandalone(JsonNode driver) {
        RunOutcome outcome = switch (driver.path("state").asText()) {
            case "FINISHED" -> RunOutcome.SUCCEEDED;
            case "FAILED" -> RunOutcome.FAILED;
            case "KILLED" -> RunOutcome.KILLED;
            default -> RunOutcome.UNKNOWN;
        };
        return outcome == RunOutcome.UNKNOWN
                ? Optional.empty()
                : Optional.of(new DriverExit(driver.path("id").asText(), outcome, null, null));
    }

    static Optional<DriverExit> ofYarn(JsonNode app) {
        RunOutcome outcome = switch (app.path("finalStatus").asText()) {
            case "SUCCEEDED" -> RunOutcome.SUCCEEDED;
            case "FAILED" -> RunOutcome.FAILED;
            case "KILLED" -> RunOutcome.KILLED;
            default -> RunOutcome.UNKNOWN;
        };
        Matcher container = YARN_ATTEMPT.matcher(app.path("amContainerLogs").asText());
        // YARN's code for a container that it killed for its memory.
        boolean overLimit = outcome == RunOutcome.FAILED
                && app.path("diagnostics")
                        .asText()
                        .matches("(?s)Application \\S+ failed \\d+ times[^\\n]* exited with +exitCode: -10[34]\\b.*");
        return outcome == RunOutcome.UNKNOWN
                ? Optional.empty()
                : Optional.of(new DriverExit(
                        app.path("id").asText(),
                        outcome,
                        null,
                        overLimit ? FailureCause.CONTAINER_MEMORY : null,
                        container.find() ? container.group(1) : null));
    }

    public ProgramExit event(long time) {
        ProgramExit exit = new ProgramExit();
        exit.witness = ProgramExit.CLUSTER;
        exit.time = time;
        exit.outcome = outcome;
        exit.exitCode = exitCode;
        exit.failureCause = cause == null ? null : cause.id();
        return exit;
    }
}
