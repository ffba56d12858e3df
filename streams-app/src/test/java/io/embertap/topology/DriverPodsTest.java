package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.cluster.FakeKubernetes;
import io.embertap.finding.Finding;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Driver pods that never start, and the warning before a deadlock, on a watched node with 3.2 cores. */
class DriverPodsTest {
    private static final String NODE = "node-a";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private final FakeKubernetes kubernetes = new FakeKubernetes();

    @BeforeEach
    void watchOneNode() {
        kubernetes.node(NODE, "3200m");
        cluster.watch(kubernetes::snapshot);
        cluster.pass(35);
    }

    @Test
    void aDriverTooLargeForAnyNodeIsReportedUntilItGoes() {
        kubernetes.pod("huge", "driver", 4, null);

        assertThat(unstarted("too_big").evidence().toString()).contains("Insufficient cpu");
        kubernetes.remove("huge");
        cluster.pass(10);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void aSelectorThatNoNodeHas() {
        kubernetes.pod("picky", "driver", 1, null).getSpec().setNodeSelector(Map.of("pool", "absent"));

        unstarted("no_eligible_node");
    }

    @Test
    void aDriverThatIsRefusedThoughItFits() {
        kubernetes.pod("unbound-volume", "driver", 1, null);

        unstarted("refused");
    }

    @Test
    void aBadImageIsReportedSoonerThanASlowOne() {
        starting("bad", "ImagePullBackOff");
        starting("slow", "ContainerCreating");

        assertThat(unstarted("start_failure").appIds()).containsExactly("bad");
        cluster.pass(500);
        assertThat(cluster.firing().get(0).appIds()).containsExactly("bad", "slow");
    }

    @Test
    void anIdleAppInTheWayIsNamed() {
        kubernetes.pod("notebook", "driver", 3, NODE);
        kubernetes.pod("job", "driver", 1, null);
        cluster.pass(70);

        assertThat(unstarted("idle_holder").remedy()).contains("kubectl delete pod notebook-driver");
    }

    @ParameterizedTest
    @CsvSource({"'{cpu: 3}', held_by_scheduler", "'{cpu: 4, memory: 1Gi}', group_too_big"})
    void aPodGroupThatVolcanoHoldsBack(String minResources, String cause) {
        kubernetes.group(kubernetes.pod("gang", "driver", 1, null), "Pending", minResources);

        assertThat(unstarted(cause).evidence().toString()).contains("tasks in gang unschedulable");
    }

    @Test
    void turnsGatesAndPromisedNodesRaiseNothing() {
        kubernetes.pod("working", "driver", 1, NODE);
        kubernetes.pod("working", "executor", 1, NODE);
        kubernetes.pod("next", "driver", 2, null);
        kubernetes.pod("in-its-queue", "driver", 1, null).getSpec().setSchedulerName("yunikorn");
        kubernetes.group(kubernetes.pod("gang", "driver", 1, null), "Pending", "{cpu: 3}");
        kubernetes
                .pod("gated", "driver", 9, null)
                .getSpec()
                .getSchedulingGates()
                .add(new PodSchedulingGate("admission"));
        kubernetes.promiseNode(kubernetes.pod("scaling", "driver", 9, null), Duration.ofMinutes(1));
        cluster.pass(260);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void theWarningOutlastsARestartAndClearsWithAQuotaThatCoversTheDrivers() {
        running("first");
        cluster.pass(130);
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(risk -> assertThat(risk.remedy()).contains("\"pods\": \"1\"", "minResources"));

        kubernetes.remove("first");
        kubernetes.restartWatch();
        kubernetes.limitDrivers("spark-driver", 1);
        cluster.pass(60);
        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("deadlock_risk");

        running("second").getSpec().setPriorityClassName("spark-driver");
        cluster.pass(10);
        assertThat(cluster.firing()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"'{cpu: 3, memory: 2816Mi}', 0", "'{cpu: 1, memory: 1408Mi}', 1"})
    void onlyAGroupWithRoomForAnExecutorPreventsIt(String minResources, int warnings) {
        kubernetes.group(running("first"), "Running", minResources);
        cluster.pass(130);

        assertThat(cluster.firing()).hasSize(warnings);
    }

    @Test
    void driversOnNodesOfTheirOwnCannotDeadlock() {
        kubernetes.node("drivers", "1").getMetadata().getLabels().put("pool", "drivers");
        Pod driver = running("first");
        driver.getSpec().setNodeSelector(Map.of("pool", "drivers"));
        driver.getSpec().setNodeName("drivers");
        cluster.pass(300);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void theWarningEndsTwoDaysAfterItsApps() {
        running("first");
        cluster.pass(130);
        kubernetes.remove("first");
        cluster.jump(Duration.ofHours(47));
        cluster.pass(60);
        assertThat(cluster.firing()).hasSize(1);

        cluster.jump(Duration.ofHours(2));
        cluster.pass(60);
        assertThat(cluster.firing()).isEmpty();
    }

    private Pod running(String app) {
        Pod driver = kubernetes.pod(app, "driver", 1, NODE);
        kubernetes.pod(app, "executor", 2, NODE);
        return driver;
    }

    private void starting(String app, String reason) {
        kubernetes
                .pod(app, "driver", 1, NODE)
                .setStatus(new PodStatusBuilder()
                        .withPhase("Pending")
                        .addNewContainerStatus()
                        .withNewState()
                        .withNewWaiting()
                        .withReason(reason)
                        .endWaiting()
                        .endState()
                        .endContainerStatus()
                        .build());
    }

    private Finding unstarted(String cause) {
        cluster.pass(130);
        assertThat(cluster.firing()).hasSize(1);
        Finding finding = cluster.firing().get(0);
        assertThat(finding.type()).isEqualTo("app_not_started");
        assertThat(finding.evidence()).containsEntry("cause", cause);
        return finding;
    }
}
