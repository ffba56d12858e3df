package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Getter;
import io.embertap.protocol.Event;
import io.embertap.protocol.RowCountMismatch;
import io.embertap.protocol.SealReport;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import scala.Option;

/** Counts what was sealed in a query that has ended, and compares the rows on both sides of each fully read exchange. */
final class QuerySeals {
    private static final Getter SUBQUERIES = Getter.of(QueryPlan.class, "subqueries");
    private static final Pattern READS_ALL = Pattern.compile("collect.*|count");

    /** Others, such as RAPIDS', count batches as their records. */
    private static final Set<String> COUNTS_ROWS = Plans.kinds("ShuffleExchangeExec CometShuffleExchangeExec");

    private static final Set<String> TESTED_MANAGERS =
            Plans.kinds("SortShuffleManager EmbertapShuffleManager CometShuffleManager");

    private final List<StageTally> stages;
    private final Consumer<Event> sink;
    private final SealReport report = new SealReport();
    private final Set<SparkPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    QuerySeals(List<StageTally> stages, Consumer<Event> sink) {
        this.stages = stages;
        this.sink = sink;
    }

    void report(SparkListenerEvent event) {
        SparkListenerSQLExecutionEnd end = (SparkListenerSQLExecutionEnd) event;
        SparkPlan root = Plans.executed(end.qe());
        if (root != null) {
            boolean readsAll = end.executionName()
                    .exists(action -> READS_ALL.matcher(action).matches());
            visit(root, readsAll ? Demand.ALL_ROWS : Demand.UNKNOWN, false);
        }
        if (report.sealed + report.reads + report.unsealed.size() > 0) {
            sink.accept(report);
        }
    }

    private void visit(SparkPlan node, Demand demand, boolean inMapStage) {
        if (!seen.add(node)) {
            return;
        } else if (node instanceof ShuffleExchangeLike
                && !counting(node, StageTally.ROWS_SHUFFLED).isEmpty()) {
            if (Seal.isOn(node)) {
                report.sealed++;
            } else {
                report.unsealed.add(Sealer.refusalOf(node));
            }
        } else if (Seal.isCheck(node)) {
            read(node, demand, inMapStage);
        } else if (node instanceof InMemoryTableScanExec) {
            visit(((InMemoryTableScanExec) node).relation().cachedPlan(), Demand.UNKNOWN, false);
        }
        boolean mapping = node instanceof Exchange ? node instanceof ShuffleExchangeLike : inMapStage;
        List<SparkPlan> inputs = Plans.inputs(node);
        for (int input = 0; input < inputs.size(); input++) {
            visit(inputs.get(input), demand.on(node, input), mapping);
        }
        SUBQUERIES
                .list(node, SparkPlan.class, Integer.MAX_VALUE)
                .forEach(subquery -> visit(subquery, Demand.UNKNOWN, false));
    }

    private void read(SparkPlan check, Demand demand, boolean inMapStage) {
        List<StageTally> readers = counting(check, StageTally.ROWS_OUT);
        report.reads += readers.isEmpty() ? 0 : 1;
        // A range exchange samples its input first, in stages that write no shuffle.
        readers.removeIf(stage -> stage.writesShuffle != inMapStage);
        SparkPlan exchange = check;
        while (!(exchange instanceof Exchange)) {
            exchange = Plans.inputs(exchange).get(0);
        }
        List<StageTally> writers = counting(exchange, StageTally.ROWS_SHUFFLED);
        if (demand != Demand.ALL_ROWS
                || !COUNTS_ROWS.contains(Plans.kind(exchange))
                || !ranOnce(readers)
                || !ranOnce(writers)) {
            return;
        }
        RowCountMismatch counts = new RowCountMismatch();
        counts.writerStageId = writers.get(0).stageId;
        counts.stageId = readers.get(0).stageId;
        counts.rowsWritten = rows(writers.get(0), exchange, StageTally.ROWS_SHUFFLED);
        counts.rowsRead = rows(readers.get(0), check, StageTally.ROWS_OUT);
        report.readsCounted++;
        if (counts.rowsRead != counts.rowsWritten) {
            SparkEnv spark = SparkEnv.get();
            counts.countsTested = spark != null && TESTED_MANAGERS.contains(Plans.kind(spark.shuffleManager()));
            sink.accept(counts);
        }
    }

    private static boolean ranOnce(List<StageTally> stages) {
        return stages.size() == 1 && stages.get(0).isWhole();
    }

    /** The stages in which an operator had rows. */
    private List<StageTally> counting(SparkPlan node, String metric) {
        return stages.stream().filter(stage -> rows(stage, node, metric) > 0).collect(Collectors.toList());
    }

    /** Engines give the metric their own key, and may list it under two. */
    private static long rows(StageTally stage, SparkPlan node, String metric) {
        Option<SQLMetric> found =
                node.metrics().valuesIterator().find(each -> each.name().contains(metric));
        return found.isDefined() ? stage.rows(found.get().id()) : 0;
    }
}
