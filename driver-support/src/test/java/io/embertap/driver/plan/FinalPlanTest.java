package io.embertap.driver.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FinalPlanTest {
    private final List<PlanNode> plan = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BatchEvalPython       | [parse_device(ua#5)#20], [pythonUDF0#50]                | parse_device
            ArrowEvalPython       | [a(x#1)#2L, größe(upper(y#3))#4], [p#5L, p#6], 200      | a größe
            BatchEvalPython       | [<lambda>(x#1)#2], [pythonUDF0#3]                       | <lambda>
            FlatMapGroupsInPandas | [id#0L], center(id#0L, v#1)#9, [id#10L]                 | center
            BatchEvalPython       | [f(x#1, Alice(Smith)#7, b)#2], [pythonUDF0#3]           | f
            BatchEvalPython       | [f(x#1, ) Alice(Smith), b)#2], [pythonUDF0#3]           | ''
            """)
    void functionsAreNamedAndTheirArgumentsNever(String operator, String text, String names) {
        assertThat(String.join(" ", PythonFunctions.in(new PlanNode(operator, operator + " " + text, 0, null))))
                .isEqualTo(names);
    }

    @Test
    void aCallSiteIsTheFirstFrameThatIsTheJobsOwn() {
        String called = "org.apache.spark.sql.Dataset.count(Dataset.scala:3615)\n";
        assertThat(CallSites.of(called + "com.shop.Report$.main(Report.scala:42)\nmore"))
                .isEqualTo("count at Report.scala:42");
        assertThat(
                        CallSites.of(
                                called
                                        + "java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke(NativeMethodAccessorImpl.java:77)"))
                .isNull();
        assertThat(CallSites.of("SELECT 'secret'")).isNull();
    }

    @Test
    void wrappersGoAndAReusedBranchIsListedOnce() {
        add("AdaptiveSparkPlan", 0, "", 0);
        add("WholeStageCodegen (1)", 1, "duration", 1);
        add("Project", 2, "", 0);
        add("SortMergeJoin", 3, "number of output rows", 2);
        add("InputAdapter", 4, "", 0);
        add("Exchange", 5, "shuffle records written", 3).addMetric("fetch wait time", 4, "timing");
        add("Range", 6, "number of output rows", 5);
        add("ReusedExchange", 4, "", 0);
        add("Exchange", 5, "shuffle records written", 3);
        add("Range", 6, "number of output rows", 5);

        assertThat(run(Map.of(3L, 70L, 5L, 70L), Map.of(1L, 900L, 2L, 10L, 4L, 8L)).plan)
                .extracting(
                        node -> node.name,
                        node -> node.depth,
                        node -> node.stageIds,
                        node -> node.rows,
                        node -> node.timeMs)
                .containsExactly(
                        tuple("Project", 0, List.of(1), null, null),
                        tuple("SortMergeJoin", 1, List.of(1), 10L, null),
                        tuple("Exchange", 2, List.of(0), 70L, 8L),
                        tuple("Range", 3, List.of(0), 70L, null),
                        tuple("ReusedExchange", 2, List.of(), 70L, null));
    }

    @ParameterizedTest
    @CsvSource({
        "GpuHashAggregate, op time",
        "PhotonAgg, exclusive time",
        "CometHashAggregate, total time (in ms) spent in this operator",
        "CometHashJoin, Total time for joining"
    })
    void nativeOperatorsHaveTheirOwnTimes(String name, String metric) {
        add(name, 0, "", 0).addMetric(metric, 1, "nsTiming");
        assertThat(run(Map.of(1L, 7_000_000L), Map.of()).plan.get(0).timeMs).isEqualTo(7);
    }

    @Test
    void aPlanPastTheLimitSaysSo() {
        add("Union", 0, "number of output rows", 1);
        IntStream.range(0, 600).forEach(leaf -> add("Range", 1, "", 0));
        SqlCosts costs = run(Map.of(1L, 1L), Map.of());
        assertThat(costs.plan).hasSize(500);
        assertThat(costs.planTruncated).isTrue();
    }

    private PlanNode add(String name, int depth, String metric, long id) {
        PlanNode node = new PlanNode(name, name, depth, null);
        node.addMetric(metric, id, "sum");
        plan.add(node);
        return node;
    }

    private SqlCosts run(Map<Long, Long> firstStage, Map<Long, Long> secondStage) {
        CostTracker costs = new CostTracker();
        costs.planned(0, plan);
        costs.stageEnded(0, 0, firstStage::get);
        costs.stageEnded(0, 1, secondStage::get);
        return costs.end(0);
    }
}
