package io.embertap.driver.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CostTrackerTest {
    private final CostTracker costs = new CostTracker();

    @Test
    void hugePlansWhoseEndsAreLostPushOutTheOldest() {
        LongStream.range(0, 100).forEach(sqlId -> costs.planned(sqlId, plan(500, 4000)));

        assertThat(costs.running()).containsExactly(97L, 98L, 99L);
    }

    @Test
    void manySmallPlansAreAllFollowedHoweverOftenTheyChangeOrEnd() {
        for (int round = 0; round < 100; round++) {
            LongStream.range(0, 300).forEach(sqlId -> costs.planned(sqlId, plan(20, 100)));
            costs.planned(1000 + round, plan(500, 4000));
            costs.end(1000 + round);
        }

        assertThat(costs.running()).hasSize(300);
    }

    private static List<PlanNode> plan(int nodes, int textLength) {
        return Collections.nCopies(nodes, new PlanNode("Project", "x".repeat(textLength), 0, null));
    }
}
