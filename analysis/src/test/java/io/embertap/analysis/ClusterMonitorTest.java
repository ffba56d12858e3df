package io.embertap.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.analysis.store.MemoryStore;
import io.embertap.capacity.Demand;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Finding;
import io.embertap.protocol.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a one-partition topology test cannot show. */
class ClusterMonitorTest {
    private static final long MINUTE = 60_000;

    private final List<Finding> findings = new ArrayList<>();
    private final ClusterMonitor monitor = new ClusterMonitor(
            new TransactionRunner(new MemoryStore(), outcome -> findings.addAll(outcome.findings), fault -> {
                throw fault;
            }),
            new AnalysisSettings(
                    2 * MINUTE,
                    MINUTE,
                    MINUTE,
                    MINUTE,
                    MINUTE,
                    MINUTE,
                    MINUTE,
                    1e-9,
                    AnalysisSettings.DEFAULTS.tuning()),
            2);

    @Test
    void aVerdictWaitsForEveryPartition() {
        monitor.advance(1, new PartitionWatermark(1000, 0, 1, 0));
        monitor.accept(starved("first"), 10 * MINUTE);
        monitor.accept(starved("second"), 10 * MINUTE);
        monitor.advance(0, new PartitionWatermark(10 * MINUTE, 0, 1, 0));
        assertThat(findings).isEmpty();

        monitor.advance(1, new PartitionWatermark(10 * MINUTE, 0, 1, 0));
        assertThat(findings).extracting(Finding::type).containsExactly("scheduling_deadlock");
    }

    private static Demand starved(String id) {
        Placement placement = new Placement();
        placement.driverInCluster = true;
        return new Demand(
                new AffectedApp(id, id, "prod", Map.of(), List.of()),
                id,
                placement,
                Demand.Presence.HEARD,
                2 * MINUTE,
                3 * MINUTE,
                0,
                1,
                false,
                0,
                new Demand.Signs(0, 0, 0, false, true, false, false, false, 0, null, 0, 0));
    }
}
