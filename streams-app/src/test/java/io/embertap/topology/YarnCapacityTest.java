package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.cluster.FakeYarn;
import io.embertap.finding.Confidence;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.ClusterManager;
import io.embertap.testing.FakeDriver;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Deadlocks, apps that never start, and their look-alikes, on a watched YARN node of 3,072 MB. */
class YarnCapacityTest {
    private static final String DEADLOCK = "scheduling_deadlock";
    private static final String SHARE_USED = "Queue's AM resource limit exceeded";

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private final FakeYarn yarn = new FakeYarn();

    @BeforeEach
    void watchOneNode() {
        yarn.node(3072);
        cluster.watch(yarn::snapshot);
        cluster.pass(35);
    }

    @ParameterizedTest
    @CsvSource({
        "false, yarn.scheduler.capacity.root.default.maximum-am-resource-percent=0.291",
        "true, <maxAMShare>0.554</maxAMShare>"
    })
    void aClientModeAppAndOneWithoutTheListenerDeadlock(boolean fair, String fix) {
        yarn.fair = fair;
        FakeYarn.App survivor = yarn.app("old");
        FakeDriver client = listener("old").starve(4);
        client.app.placement.driverInCluster = false;
        yarn.app("young");
        cluster.pass(130);

        Finding finding = only(DEADLOCK, Severity.CRITICAL);
        assertThat(finding.confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(finding.remedy())
                .contains("\nyarn application -kill young\n", fix)
                .doesNotContain("kubectl");

        yarn.remove("young");
        survivor.work();
        client.work();
        cluster.pass(20);
        assertThat(cluster.firing()).extracting(Finding::type).doesNotContain(DEADLOCK);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueuesMaximumDeadlocksAnEmptyCluster(boolean fair) {
        yarn.fair = fair;
        yarn.node(3072 * 9);
        yarn.queue("default").most = 0.1;
        List.of("old", "young").forEach(yarn::app);
        cluster.pass(130);

        Finding finding = only(DEADLOCK, Severity.CRITICAL);
        assertThat(finding.evidence()).containsEntry("limit", "quota");
        assertThat(finding.remedy()).contains("896 MB of its 3072 MB");
    }

    @Test
    void theFirstMastersOfManyQueuesNeedALimitAboveThem() {
        yarn.queue("other");
        yarn.app("old");
        yarn.app("young").queue = "other";
        cluster.pass(130);

        assertThat(only(DEADLOCK, Severity.CRITICAL).remedy())
                .contains("yarn.scheduler.capacity.root.max-parallel-apps=1");
    }

    @ParameterizedTest
    @CsvSource({"false, young", "true, queued young"})
    void aQueuedAppMustGoOnlyWhereItWouldBeServedFirst(boolean fair, String victims) {
        yarn.fair = fair;
        List.of("old", "young").forEach(yarn::app);
        yarn.app("queued").accepted(SHARE_USED);
        cluster.pass(130);

        assertThat(only(DEADLOCK, Severity.CRITICAL).victims()).containsExactly(victims.split(" "));
    }

    @Test
    void aUserPastTheLimitStarvesInAHalfEmptyCluster() {
        yarn.queue("default").capacity = 0.25;
        yarn.queue("default").mastersShare = 0.1;
        yarn.app("alone");
        listener("alone").starve(4);
        cluster.pass(130);

        Finding finding = only("executor_starvation", Severity.WARNING);
        assertThat(finding.evidence()).containsEntry("cause", "quota");
        assertThat(finding.remedy()).contains("root.default.user-limit-factor", "memory 768Mi");
    }

    @Test
    void aUserWithinTheLimitIsServedHoweverLargeTheRequest() {
        yarn.node(3072 * 9);
        yarn.queue("default").capacity = 0.06;
        List.of("old", "young").forEach(yarn::app);
        cluster.pass(300);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAppThatMayNotBeViewedMayEnd(boolean listed) {
        yarn.node(1024);
        yarn.app("old");
        yarn.app("young").node = 1;
        FakeYarn.App unknown = yarn.app("unknown");
        unknown.hidden = true;
        unknown.listed = listed;
        cluster.pass(260);
        assertThat(cluster.findingRecords).extracting(Finding::type).doesNotContain(DEADLOCK);

        unknown.hidden = false;
        unknown.listed = true;
        cluster.pass(130);
        assertThat(cluster.firing()).extracting(Finding::type).contains(DEADLOCK);
    }

    @Test
    void hiddenAppsWithListenersAreOnlySuspected() {
        for (String id : List.of("old", "young")) {
            yarn.app(id).hidden = true;
            listener(id).starve(4).app.placement.driverInCluster = false;
        }
        cluster.pass(130);

        assertThat(only(DEADLOCK, Severity.WARNING).confidence()).isEqualTo(Confidence.SUSPECTED);
    }

    @Test
    void aCloudClusterPagesOnlyOnceItHasStoppedGrowing() {
        yarn.domain = "ec2.internal";
        List.of("old", "young").forEach(yarn::app);
        cluster.pass(600);
        yarn.node(1024);
        cluster.pass(890);
        assertThat(only(DEADLOCK, Severity.WARNING).summary()).contains("autoscaler");
        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);

        cluster.pass(20);
        only(DEADLOCK, Severity.CRITICAL);
    }

    @Test
    void aClusterThatGrewForWaitingAppsIsTakenToGrowAgain() {
        List.of("old", "young").forEach(yarn::app);
        cluster.pass(30);
        yarn.node(1024);
        cluster.pass(600);

        only(DEADLOCK, Severity.WARNING);
    }

    @Test
    void aCloudClusterOfFixedSizeCanSaySo() {
        yarn.domain = "ec2.internal";
        yarn.growthWaitMs = 0L;
        List.of("old", "young").forEach(yarn::app);
        cluster.pass(130);

        only(DEADLOCK, Severity.CRITICAL);
    }

    @Test
    void executorsRunOnlyOnTheirLabel() {
        yarn.node(30_000, "gpu");
        yarn.app("alone").label = "absent";
        listener("alone").starve(4);
        cluster.pass(130);

        assertThat(only("executor_starvation", Severity.WARNING).evidence()).containsEntry("cause", "no_eligible_node");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "false, Queue's AM resource limit exceeded, maximum-am-resource-percent=0.146",
                "false, User's AM resource limit exceeded, maximum-am-resource-percent=0.146",
                "true, exceeds maximum AM resource allowed, <maxAMShare>0.146<"
            })
    void appsHeldByTheMastersShareBesideFreeRoomAreOneWarning(boolean fair, String why, String fix) {
        yarn.fair = fair;
        yarn.node(3072 * 3);
        yarn.queue("default").mastersShare = 0.1;
        yarn.app("running").work();
        FakeYarn.App first =
                yarn.app("first").accepted("A row of alice@example.com failed before. " + why + ". Details");
        yarn.app("second").accepted(why);
        cluster.pass(115);
        assertThat(cluster.findingRecords).isEmpty();
        cluster.pass(260);

        Finding finding = only("app_not_started", Severity.WARNING);
        assertThat(finding.appIds()).containsExactly("first", "second");
        assertThat(finding.labels()).containsEntry("queue", "default");
        assertThat(finding.remedy()).contains("Raise", fix);
        assertThat(finding.toString()).contains("masters_share", why).doesNotContain("alice");

        cluster.watch(null);
        cluster.pass(60);
        cluster.watch(yarn::snapshot);
        cluster.pass(10);
        assertThat(only("app_not_started", Severity.WARNING).id()).isEqualTo(finding.id());

        first.accepted = false;
        first.work().node = 1;
        yarn.remove("second");
        cluster.pass(10);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void theFairShareMustHoldAMastersCoresToo() {
        yarn.fair = true;
        yarn.node(3072 * 9);
        yarn.app("wide").accepted("exceeds maximum AM resource allowed").masterCores = 4;
        cluster.pass(130);

        assertThat(only("app_not_started", Severity.WARNING).remedy()).contains("<maxAMShare>0.25<");
    }

    @Test
    void aMasterLargerThanEveryNodeNeverStarts() {
        yarn.app("huge").accepted("").master = 4096;
        FakeYarn.App other = yarn.app("mapreduce").accepted("");
        other.master = 4096;
        other.type = "MAPREDUCE";
        cluster.pass(130);

        Finding finding = only("app_not_started", Severity.WARNING);
        assertThat(finding.appIds()).containsExactly("huge");
        assertThat(finding.evidence()).containsEntry("cause", "too_big");
    }

    @Test
    void idleSessionsThatFillTheLimitAreNamed() {
        yarn.queue("default").maxApps = 1;
        yarn.app("notebook").asks = false;
        yarn.app("job").accepted("The queue has reached the maximum limit of runnable applications.");
        cluster.pass(200);

        Finding finding = only("app_not_started", Severity.WARNING);
        assertThat(finding.evidence()).containsEntry("cause", "app_limit");
        assertThat(finding.remedy()).endsWith("yarn application -kill notebook");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SHARE_USED,
                "waiting for resources to be assigned for AM",
                "has reached the maximum limit of runnable applications"
            })
    void aTurnBehindWorkingAppsRaisesNothing(String why) {
        yarn.queue("default").mastersShare = 0.3;
        yarn.app("running").work();
        yarn.app("next").accepted(why);
        cluster.pass(260);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void aShareThatPreventsADeadlockIsNotToBeRaised() {
        yarn.queue("default").mastersShare = 0.3;
        yarn.app("between-jobs");
        cluster.pass(10);
        listener("between-jobs").work();
        yarn.app("next").accepted(SHARE_USED);
        cluster.pass(260);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneWarningComesBeforeTheDeadlockAndClearsWithItsLimit(boolean fair) {
        yarn.fair = fair;
        FakeYarn.App app = yarn.app("first");
        cluster.pass(5);
        app.work();
        cluster.pass(30);
        yarn.remove("first");
        cluster.pass(100);
        assertThat(only("deadlock_risk", Severity.WARNING).evidence())
                .containsEntry("deadlockAt", 2)
                .containsEntry("mostAtOnce", 1);

        yarn.app("second").work();
        cluster.pass(100);
        yarn.queue("default").mastersShare = 0.5;
        cluster.pass(10);
        assertThat(cluster.firing()).isEmpty();
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
    }

    @Test
    void aClusterFarFromItsBoundOrAbleToGrowIsNotWarned() {
        yarn.node(3072 * 3);
        yarn.app("first");
        cluster.pass(200);
        yarn.domain = "c.project.internal";
        IntStream.range(0, 8).forEach(app -> yarn.app("more" + app).node = 1);
        cluster.pass(200);
        assertThat(cluster.findingRecords).isEmpty();

        yarn.growthWaitMs = 0L;
        cluster.pass(130);
        assertThat(only("deadlock_risk", Severity.WARNING).evidence())
                .containsEntry("deadlockAt", 11)
                .containsEntry("mostAtOnce", 9);
    }

    @Test
    void theClusterPageShowsWhoHoldsAndWhoWaits() {
        yarn.app("running");
        cluster.pass(5);
        yarn.remove("running");
        yarn.app("running").work();
        listener("running").work().app.name = "<b>orders</b>";
        yarn.app("next").accepted(SHARE_USED);
        yarn.app("private").accepted("").hidden = true;
        cluster.pass(20);

        assertThat(cluster.clusterPage())
                .contains(
                        "&lt;b&gt;orders",
                        "Driver of 896.0 MiB",
                        "AM resource limit exceeded",
                        "may not view 1 app",
                        "2 drivers of 896.0 MiB",
                        "Nothing prevents")
                .doesNotContain("<b>orders");
    }

    private FakeDriver listener(String appId) {
        FakeDriver driver = cluster.driver(appId);
        driver.app.placement.manager = ClusterManager.YARN;
        return driver;
    }

    private Finding only(String type, Severity severity) {
        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple(type, severity));
        return cluster.firing().get(0);
    }
}
