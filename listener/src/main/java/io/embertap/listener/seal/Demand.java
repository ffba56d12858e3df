package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** How much of an operator's output is certain to be read, in each task of its stage. */
enum Demand {
    UNKNOWN,
    FIRST_ROW,
    ALL_ROWS;

    private static final Set<String> WRITERS = Plans.kinds("WriteFilesExec AppendDataExec OverwriteByExpressionExec");
    private static final Set<String> BLOCKING = Plans.kinds("SortExec HashAggregateExec ObjectHashAggregateExec");
    private static final Set<String> STREAMING = Plans.kinds("AdaptiveSparkPlanExec ResultQueryStageExec ResultTap"
            + " WholeStageCodegenExec InputAdapter ColumnarToRowExec ProjectExec FilterExec SortAggregateExec WindowExec"
            + " ExpandExec GenerateExec CometColumnarToRowExec CometNativeColumnarToRowExec CometProjectExec CometFilterExec"
            + " CometHashAggregateExec CometSortExec");
    private static final Pattern STREAMS_LEFT = Pattern.compile("Inner\\$|Left(Outer|Semi|Anti)\\$");

    /** What an operator under this demand asks of one of its inputs. Most joins skip one side if the other is empty. */
    Demand on(SparkPlan operator, int input) {
        String kind = Plans.kind(operator);
        if (operator instanceof Exchange || WRITERS.contains(kind)) {
            return ALL_ROWS;
        } else if (this == UNKNOWN || STREAMING.contains(kind)) {
            return this;
        } else if (BLOCKING.contains(kind) || (this == ALL_ROWS && kind.equals("UnionExec"))) {
            return ALL_ROWS;
        } else if (operator instanceof SortMergeJoinExec && input == 0) {
            SortMergeJoinExec join = (SortMergeJoinExec) operator;
            return !join.isSkewJoin()
                            && STREAMS_LEFT.matcher(Plans.kind(join.joinType())).matches()
                    ? FIRST_ROW
                    : UNKNOWN;
        }
        return UNKNOWN;
    }
}
