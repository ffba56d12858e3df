package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.cluster.FakeKubernetes;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.Confidence;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.StreamStart;
import io.embertap.testing.FakeDriver;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deadlocks and their look-alikes, on a node with 3.2 cores whose capacity is watched. */
class CapacityTest {
    private static final String NODE = "node-a";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private final FakeKubernetes kubernetes = new FakeKubernetes();
    private final Map<String, FakeDriver> drivers = new HashMap<>();

    @BeforeEach
    void watchOneNode() {
        kubernetes.node(NODE, "3200m");
        cluster.watch(kubernetes::snapshot);
        // A service that has just started judges no cluster.
        cluster.pass(35);
    }

    @Test
    void aDeadlockIsConfirmedWithItsWayOutAndResolves() {
        Pod survivor = waiting("old", 2);
        waiting("young", 2);
        cluster.pass(115);
        assertThat(cluster.findingRecords).isEmpty();
        cluster.pass(10);

        Finding finding = onlyFinding("scheduling_deadlock", Severity.CRITICAL);
        assertThat(finding.confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(finding.victims()).containsExactly("young");
        assertThat(finding.remedy())
                .contains(
                        "kubectl delete pod young-driver -n default",
                        "minResources: {\"cpu\": \"3\", \"memory\": \"2816Mi\"}",
                        "spark.kubernetes.scheduler.name=volcano",
                        "spark.kubernetes.driver.pod.featureSteps=org.apache.spark.deploy.k8s.features.VolcanoFeatureStep",
                        "spark.kubernetes.executor.pod.featureSteps=",
                        "controller.batchScheduler.enable=true",
                        "batchSchedulerOptions",
                        "spark.kubernetes.scheduler.name=yunikorn",
                        "tolerations",
                        "task-groups")
                .doesNotContain("Hard");

        kubernetes.remove("young");
        survivor.getSpec().setNodeName(NODE);
        cluster.end(drivers.get("young"));
        cluster.pass(30);
        drivers.get("old").work();
        cluster.pass(200);
        // Nothing keeps it from forming again.
        onlyFinding("deadlock_risk", Severity.WARNING);
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(2);
    }

    @Test
    void aSuspicionIsUpgradedInPlaceAndFallsBackWhenTheWatchGoesStale() {
        cluster.watch(null);
        waiting("old", 2);
        waiting("young", 2);
        cluster.pass(130);
        cluster.watch(kubernetes::snapshot);
        cluster.pass(15);
        cluster.watch(null);
        cluster.pass(45);

        assertThat(cluster.findingRecords)
                .extracting(Finding::confidence)
                .containsSubsequence(Confidence.SUSPECTED, Confidence.CONFIRMED, Confidence.SUSPECTED);
        assertThat(cluster.findingRecords)
                .extracting(Finding::id, Finding::state)
                .containsOnly(tuple(cluster.firing().get(0).id(), Finding.State.FIRING));
    }

    @Test
    void theVictimIsTheOneWithTheLeastWorkToLose() {
        waiting("old", 2);
        waiting("young", 2);
        drivers.get("young").stage(0, 10, 60_000);
        cluster.pass(125);

        assertThat(cluster.firing().get(0).victims()).containsExactly("old");
    }

    @Test
    void aDriverWithoutTheListenerIsAMemberAndAClientBehindThemIsNot() {
        waiting("heard", 2);
        kubernetes.pod("unheard", "driver", 1, NODE);
        kubernetes.pod("unheard", "executor", 2, null);
        cluster.driver("client").starve(1).app.placement.driverInCluster = false;
        kubernetes.pod("client", "executor", 2, null);
        cluster.pass(130);

        Finding finding = onlyFinding("scheduling_deadlock", Severity.CRITICAL);
        assertThat(finding.appIds()).containsExactly("heard", "unheard");
        assertThat(finding.evidence()).containsEntry("blockedBehind", List.of("client"));
    }

    @Test
    void aQueuedDriverThatWouldTakeTheFreedRoomMustGoFirst() {
        waiting("a", 2);
        waiting("b", 2);
        waiting("c", 2);
        kubernetes.pod("queued", "driver", 1, null);
        cluster.pass(125);

        assertThat(cluster.firing().get(0).victims()).containsExactly("queued", "c", "b");
    }

    @Test
    void aQuotaDeadlockShowsWithoutAnyExecutorPod() {
        kubernetes.node("large", "64");
        kubernetes.quota("3200m", "2");
        for (String app : List.of("old", "young")) {
            cluster.driver(app).starve(4);
            kubernetes.pod(app, "driver", 1, "large");
        }
        cluster.pass(125);

        assertThat(onlyFinding("scheduling_deadlock", Severity.CRITICAL).evidence())
                .containsEntry("limit", "quota");
    }

    @Test
    void aConstraintOutsideTheModelLeavesItSuspected() {
        waiting("old", 2)
                .getSpec()
                .getTopologySpreadConstraints()
                .add(new TopologySpreadConstraintBuilder()
                        .withWhenUnsatisfiable("DoNotSchedule")
                        .build());
        waiting("young", 2);
        cluster.pass(125);

        assertThat(onlyFinding("scheduling_deadlock", Severity.WARNING).victims())
                .isNull();
    }

    @Test
    void anAutoscalerAtWorkNeverPages() {
        kubernetes.promiseNode(waiting("old", 2), Duration.ofMinutes(1));
        waiting("young", 2);

        assertCauses(Severity.WARNING, "waiting_for_capacity", "queued");
        assertThat(cluster.findingRecords).extracting(Finding::type).doesNotContain("deadlock_risk");
    }

    @Test
    void aNodeThatWasPromisedLongAgoIsNoExcuse() {
        kubernetes.promiseNode(waiting("old", 2), Duration.ofMinutes(16));
        waiting("young", 2);
        cluster.pass(125);

        onlyFinding("scheduling_deadlock", Severity.CRITICAL);
    }

    @Test
    void preemptionUnderWayNeverPages() {
        waiting("old", 2).getStatus().setNominatedNodeName(NODE);
        waiting("young", 2);

        assertCauses(Severity.WARNING, "preemption", "queued");
    }

    @Test
    void gatedPodsAreQueued() {
        List.of("old", "young")
                .forEach(app -> waiting(app, 2).getSpec().getSchedulingGates().add(new PodSchedulingGate("admission")));

        assertCauses(Severity.WARNING, "queued");
    }

    @Test
    void anExecutorThatIsStartingAfterALongQueueHasItsOwnTimeToDoSo() {
        Pod executor = waiting("patient", 2);
        executor.getSpec().getSchedulingGates().add(new PodSchedulingGate("admission"));
        cluster.pass(900);
        executor.getSpec().getSchedulingGates().clear();
        executor.getSpec().setNodeName(NODE);

        cluster.pass(500);
        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);

        cluster.pass(120);
        assertThat(cluster.firing()).extracting(Finding::severity).contains(Severity.CRITICAL);
    }

    @Test
    void aBadImageIsAStartFailure() {
        kubernetes.node("large", "64");
        for (String app : List.of("old", "young")) {
            Pod executor = waiting(app, 2);
            executor.getSpec().setNodeName("large");
            executor.getStatus()
                    .getContainerStatuses()
                    .add(new ContainerStatusBuilder()
                            .withNewState()
                            .withNewWaiting()
                            .withReason("ImagePullBackOff")
                            .endWaiting()
                            .endState()
                            .build());
        }

        assertCauses(Severity.CRITICAL, "start_failure");
        assertThat(cluster.firing().get(0).evidence().toString()).contains("ImagePullBackOff");
    }

    @Test
    void waitingBehindAWorkingAppIsQueuedAndItsPartialAllocationRaisesNothing() {
        holder("busy").work();
        kubernetes.pod("busy", "executor", 1, null);
        waiting("old", 2);

        assertCauses(Severity.WARNING, "queued");
        assertThat(cluster.findingRecords)
                .filteredOn("type", "executor_starvation")
                .extracting(Finding::appIds)
                .containsOnly(List.of("old"));
    }

    @Test
    void anIdleNotebookIsNamed() {
        holder("notebook").idle();
        waiting("old", 2);

        assertThat(assertCauses(Severity.CRITICAL, "idle_holder").remedy())
                .contains("kubectl delete pod notebook-driver");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aVictimThatStopsBeforeItsPodIsGoneKeepsItsRun(boolean saysItsEnd) {
        waiting("old", 2);
        waiting("young", 2);
        cluster.pass(130);

        if (saysItsEnd) {
            cluster.end(drivers.get("young"));
        }
        cluster.silence(drivers.get("young"));
        cluster.pass(30);

        assertThat(cluster.findingRecords)
                .filteredOn(finding -> finding.type().equals("scheduling_deadlock"))
                .isNotEmpty()
                .allSatisfy(finding -> {
                    assertThat(finding.runIds()).contains(drivers.get("young").runId());
                    assertThat(finding.evidence().toString()).doesNotContain("hasListener=false");
                });
    }

    @Test
    void aNodeThatIsOnItsWayForAnotherPodLeavesADeadlockUnconfirmed() {
        Pod other = kubernetes.pod("web", "server", 8, null);
        other.getMetadata().getLabels().clear();
        kubernetes.promiseNode(other, Duration.ofMinutes(1));
        waiting("old", 2);
        waiting("young", 2);

        cluster.pass(300);

        Finding finding = onlyFinding("scheduling_deadlock", Severity.WARNING);
        assertThat(finding.confidence()).isEqualTo(Confidence.SUSPECTED);
        assertThat(finding.victims()).isNull();
    }

    @Test
    void aStreamingAppIsNotExpectedToEnd() {
        holder("stream").work().send(new StreamStart());
        waiting("old", 2);

        assertCauses(Severity.WARNING, "blocked");
    }

    @Test
    void executorsThatFitNoNodeAreTooBig() {
        waiting("old", 3);
        waiting("young", 8);

        assertCauses(Severity.CRITICAL, "too_big");
    }

    @Test
    void taintsAndSelectorsLeaveNoEligibleNode() {
        var tainted = kubernetes.node("gpu", "64");
        tainted.getMetadata().getLabels().put("pool", "gpu");
        tainted.getSpec().getTaints().add(new Taint("NoSchedule", "gpu", null, null));
        waiting("old", 2).getSpec().setNodeSelector(Map.of("pool", "gpu"));
        waiting("young", 2).getSpec().setNodeSelector(Map.of("pool", "absent"));

        assertCauses(Severity.CRITICAL, "no_eligible_node");
    }

    @Test
    void aQuotaThatFitsOnlyTheDriverIsNamed() {
        kubernetes.quota("2", "1");
        cluster.driver("old").starve(4);
        kubernetes.pod("old", "driver", 1, NODE);

        assertCauses(Severity.CRITICAL, "quota");
    }

    @Test
    void appsThatAskForNothingRaiseNothing() {
        for (String app : List.of("at-zero", "also-at-zero")) {
            cluster.driver(app);
            kubernetes.pod(app, "driver", 1, NODE);
        }
        cluster.pass(300);

        assertThat(cluster.findingRecords).isEmpty();
    }

    private Pod waiting(String app, int executorCores) {
        drivers.put(app, cluster.driver(app).starve(4));
        kubernetes.pod(app, "driver", 1, NODE);
        return kubernetes.pod(app, "executor", executorCores, null);
    }

    private FakeDriver holder(String app) {
        kubernetes.pod(app, "driver", 1, NODE);
        kubernetes.pod(app, "executor", 1, NODE);
        return cluster.driver(app);
    }

    private Finding onlyFinding(String type, Severity severity) {
        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple(type, severity));
        return cluster.firing().get(0);
    }

    /** Waits past the time at which a starvation may page, and returns one of them. */
    private Finding assertCauses(Severity severity, String... causes) {
        cluster.pass(610);
        assertThat(cluster.findingRecords).extracting(Finding::type).isSubsetOf("executor_starvation", "deadlock_risk");
        List<Finding> starved = cluster.firing().stream()
                .filter(finding -> finding.is(FindingType.EXECUTOR_STARVATION))
                .toList();
        assertThat(starved).extracting(Finding::severity).containsOnly(severity);
        assertThat(starved)
                .extracting(finding -> String.valueOf(finding.evidence().get("cause")))
                .containsOnly(causes);
        return starved.get(0);
    }
}
