package io.embertap.listener.result;

import io.embertap.listener.support.Reflect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/**
 * A MERGE into a Delta table, which runs several queries of its own. Each MERGE changes its target, so only the query
 * that materialises its source rows can meet the same input again. Those rows are computed after that query's execution
 * has ended, so they count as the result of the MERGE's.
 */
final class DeltaMerge {
    private static final String COMMAND = "org.apache.spark.sql.delta.commands.MergeIntoCommand";

    final long sqlId;
    private final LogicalPlan command;

    private DeltaMerge(long sqlId, LogicalPlan command) {
        this.sqlId = sqlId;
        this.command = command;
    }

    /** The one that this thread's query is a step of, if any. */
    static @Nullable DeltaMerge running() {
        String id = QueryCheck.localProperty(SQLExecution.EXECUTION_ROOT_ID_KEY());
        QueryExecution root = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
        return id != null
                        && root != null
                        && root.analyzed().getClass().getName().equals(COMMAND)
                ? new DeltaMerge(Long.parseLong(id), root.analyzed())
                : null;
    }

    /** Delta keeps only the columns that the MERGE uses. */
    boolean hasSource(LogicalPlan query) {
        return query instanceof Project && ((Project) query).child().equals(Reflect.call(command, "source"));
    }
}
