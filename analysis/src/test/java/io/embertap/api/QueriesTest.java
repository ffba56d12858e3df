package io.embertap.api;

import static io.embertap.protocol.TaskColumn.EXECUTOR_CPU_TIME;
import static io.embertap.testing.ScriptedRun.operator;
import static io.embertap.testing.ScriptedRun.python;
import static io.embertap.testing.ScriptedRun.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.protocol.SqlCosts;
import io.embertap.testing.ScriptedRun;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each scripted query has 16 tasks. */
class QueriesTest {
    @Test
    void aStagesTimeIsSharedOutWhole() {
        AppDetail app = new ScriptedRun()
                .sql(
                        "save at Report.scala:42",
                        10_000,
                        Map.of(EXECUTOR_CPU_TIME, 4_000_000_000L),
                        operator("HashAggregate", 0),
                        operator("Project", 100),
                        python("parse", 100),
                        operator("Filter", 100),
                        scan("lake/a", 200, 24_000))
                .profile();
        SqlDetail query = app.sqlExecutions().get(0);

        assertThat(query.finalPlan())
                .extracting(OperatorDetail::name, OperatorDetail::timeMs, OperatorDetail::estimated)
                .containsExactly(
                        tuple("HashAggregate", 10_000L, true),
                        tuple("Project", null, null),
                        tuple("BatchEvalPython", 96_000L, true),
                        tuple("Filter", 30_000L, true),
                        tuple("Scan parquet", 24_000L, null));
        assertThat(query.costliest().inWords()).isEqualTo("Python function parse");
        assertThat(query.location().inWords()).isEqualTo("Report.scala:42");
        assertThat(app.pythonFunctions()).containsExactly(new PythonDetail("parse", List.of(1L), 100, 96_000));
    }

    @Test
    void besideANativeEngineNothingIsGuessed() {
        SqlCosts.Node join = operator("GpuShuffledHashJoin", 100);
        join.timeMs = 500L;
        assertThat(new ScriptedRun()
                        .sql("q", 10_000, Map.of(), operator("Filter", 100), join)
                        .profile()
                        .sqlExecutions()
                        .get(0)
                        .finalPlan())
                .extracting(OperatorDetail::timeMs)
                .containsExactly(null, 500L);
    }

    @Test
    void theLongestQueriesKeepTheirFinalPlanHoweverEarlyTheyRan() {
        ScriptedRun run = new ScriptedRun().sql("heavy", 90_000, Map.of(), operator("Sort", 1));
        IntStream.range(0, 30).forEach(query -> run.sql("light", 100, Map.of(), operator("Sort", 1)));
        List<SqlDetail> queries = run.profile().queriesByTime();

        assertThat(queries.get(0).description()).isEqualTo("heavy");
        assertThat(queries.get(0).finalPlan()).hasSize(1);
        assertThat(queries).filteredOn(query -> query.finalPlan() != null).hasSize(20);
    }
}
