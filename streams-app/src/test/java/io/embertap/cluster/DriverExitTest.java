package io.embertap.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.RunOutcome;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverExitTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            terminated: {exitCode: 0}                      |                                                 | SUCCEEDED |
            terminated: {exitCode: 1}                      |                                                 | FAILED    |
            terminated: {exitCode: 143}                    |                                                 | KILLED    |
            terminated: {exitCode: 137, reason: OOMKilled} |                                                 | FAILED    | CONTAINER_MEMORY
            terminated: {exitCode: 137}                    | reason: Evicted, message: low on memory,        | FAILED    | NODE_LOST
            terminated: {exitCode: 137}                    | reason: Evicted, message: no ephemeral-storage, | FAILED    | DISK_FULL
            running: {}                                    |                                                 |           |
            """)
    void aDriverPodEndsWithSparksContainerAndNotItsSidecar(
            String state, String status, RunOutcome outcome, FailureCause cause) {
        Pod pod =
                new KubernetesSerialization().unmarshal("""
                apiVersion: v1
                kind: Pod
                metadata: {name: etl, namespace: team}
                status: {%s containerStatuses: [{name: proxy, state: {terminated: {exitCode: 9}}}, {name: spark-kubernetes-driver, state: {%s}}]}
                """.formatted(Objects.toString(status, ""), state), Pod.class);

        assertThat(DriverExit.of(pod).map(DriverExit::outcome).orElse(null)).isEqualTo(outcome);
        assertThat(DriverExit.of(pod).map(DriverExit::cause).orElse(null)).isEqualTo(cause);
    }
}
