package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Finds the scans that filled a cache, in the physical plan that the cache keeps. */
final class CachedScans {
    /** Leaves whose rows the query itself spells out. */
    private static final Set<String> CONSTANTS = Plans.kinds("RangeExec RDDScanExec OneRowRelationExec");

    private final List<SparkPlan> scans = new ArrayList<>();
    private final String meaning;
    private final Budget budget;

    private CachedScans(String meaning, Budget budget) {
        this.meaning = meaning;
        this.budget = budget;
    }

    /** Each is a {@link FileSourceScanExec} or a {@link BatchScanExec}. */
    static List<SparkPlan> of(InMemoryRelation cache, String meaning, Budget budget) {
        CachedScans found = new CachedScans(meaning, budget);
        found.cache(cache);
        return found.scans;
    }

    /** A file comes once for each of its splits. */
    static List<PartitionedFile> filesRead(FileSourceScanExec scan) {
        // Its getter would plan a scan that has not run yet.
        Object rdd = Reflect.field(FileSourceScanExec.class, scan, "inputRDD");
        if (!(rdd instanceof FileScanRDD)) {
            throw new NotComparable(ResultGap.CACHED_INPUT);
        }
        List<PartitionedFile> files = new ArrayList<>();
        Reflect.list(rdd, "filePartitions", FilePartition.class)
                .forEach(partition -> files.addAll(Arrays.asList(partition.files())));
        return files;
    }

    private void cache(InMemoryRelation cache) {
        // Its plan runs under the settings that held when it was cached.
        NotComparable.when(!SessionKeys.meaning(cache.cachedPlan().conf()).equals(meaning), ResultGap.CACHED_INPUT);
        operator(cache.cachedPlan());
    }

    private void operator(SparkPlan plan) {
        budget.spend(1);
        String kind = Plans.kind(plan);
        if (plan instanceof FileSourceScanExec || plan instanceof BatchScanExec) {
            // Its subqueries only choose among its files, or are also in the filter above it.
            scans.add(plan);
        } else if (plan instanceof InMemoryTableScanExec) {
            cache(((InMemoryTableScanExec) plan).relation());
        } else if (kind.equals("ReusedSubqueryExec")) {
            operator((SparkPlan) Reflect.call(plan, "child"));
        } else if (kind.equals("LocalTableScanExec")) {
            // Adaptive execution puts an empty one in place of scans that gave no rows.
            NotComparable.when(
                    ((scala.collection.Iterable<?>) Reflect.call(plan, "rows")).isEmpty(), ResultGap.CACHED_INPUT);
        } else {
            NotComparable.when(Plans.inputs(plan).isEmpty() && !CONSTANTS.contains(kind), ResultGap.CACHED_INPUT);
            Plans.inputs(plan).forEach(this::operator);
            Reflect.list(plan, "subqueries", SparkPlan.class).forEach(this::operator);
        }
    }
}
