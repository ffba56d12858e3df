package io.embertap.compare;

import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.testing.ScriptedRun.operator;
import static io.embertap.testing.ScriptedRun.python;
import static io.embertap.testing.ScriptedRun.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.testing.ScriptedRun;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunComparisonTest {
    @Test
    void twoRunsAlikeDifferInNothing() {
        RunComparison same = RunComparison.of(
                night(1000, 10_000).profile(), night(1050, 10_500).profile());
        assertThat(same.summary()).startsWith("B took about as long as A").endsWith("are as they were.");
        assertThat(changed(same)).isEmpty();
    }

    @Test
    void moreInputIsNamed() {
        RunComparison grown = RunComparison.of(
                night(1000, 10_000).profile(), night(30_000, 300_000).profile());
        assertThat(grown.summary()).contains("Python function fx", "for 30 times the rows", "B read 30 times the rows");
        assertThat(changed(grown)).containsExactly(RunComparison.Aspect.INPUT);
    }

    @Test
    void slowerCodeIsToldFromMoreInput() {
        RunComparison slower = RunComparison.of(
                night(1000, 10_000).profile(), night(1000, 100_000).profile());
        assertThat(slower.summary())
                .contains("90 s longer", "(revenue) accounts for all", "Python function fx", "for about as many rows");
        assertThat(changed(slower)).isEmpty();
    }

    @Test
    void queriesMatchThoughTheirIdsAndLinesMove() {
        ScriptedRun before = new ScriptedRun()
                .sql("save at Etl.scala:10", 10_000, Map.of(), operator("Sort", 5))
                .sql("save at Etl.scala:20", 20_000, Map.of(), operator("Window", 5));
        ScriptedRun after = new ScriptedRun()
                .sql("count at Etl.scala:9", 1000, Map.of(), operator("Range", 5))
                .sql("save at Etl.scala:12", 10_000, Map.of(), operator("Sort", 5))
                .sql("save at Etl.scala:22", 80_000, Map.of(), operator("Window", 5));
        RunComparison comparison = RunComparison.of(before.profile(), after.profile());

        assertThat(comparison.queries())
                .extracting(
                        query -> query.a() == null ? null : query.a().sqlId(),
                        query -> query.b().sqlId(),
                        QueryDifference::differenceMs)
                .containsExactly(tuple(2L, 3L, 60_000L), tuple(null, 1L, 1000L), tuple(1L, 2L, 0L));
        StageDifference stage = comparison.stages().get(0);
        assertThat(List.of(stage.a().stageId(), stage.b().stageId())).containsExactly(1, 2);
    }

    @Test
    void aChangeOfPlanSettingsResourcesAndWaitingIsEachNamed() {
        ScriptedRun before = new ScriptedRun().sql("join", 10_000, Map.of(), operator("BroadcastHashJoin", 5));
        ScriptedRun after = new ScriptedRun()
                .set("spark.sql.autoBroadcastJoinThreshold", "-1")
                .executors(2, 4)
                .pause(60_000)
                .sql("join", 50_000, Map.of(), operator("SortMergeJoin", 5), operator("Sort", 5));

        assertThat(RunComparison.of(before.profile(), after.profile()).summary())
                .contains(
                        "gained SortMergeJoin, Sort, and lost BroadcastHashJoin",
                        "autoBroadcastJoinThreshold (unset to -1)",
                        "B had 8 cores",
                        "against 16 cores",
                        "60 s outside jobs");
    }

    private static ScriptedRun night(long rows, long runMs) {
        return new ScriptedRun()
                .sql(
                        "revenue",
                        runMs,
                        Map.of(INPUT_RECORDS, rows, INPUT_BYTES, 10 * rows),
                        python("fx", rows),
                        scan("lake/days", rows, 10));
    }

    private static Stream<RunComparison.Aspect> changed(RunComparison comparison) {
        return comparison.changes().stream()
                .filter(RunComparison.Change::changed)
                .map(RunComparison.Change::aspect);
    }
}
