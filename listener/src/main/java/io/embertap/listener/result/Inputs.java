package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Key;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionPath;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;

/**
 * A query's sources and their versions. The analysed plan says which they are, and the optimised plan which version of
 * each is scanned, or was when a cache was filled. It only reads what Spark has listed already.
 */
final class Inputs {
    /** Spark and the table formats put a UUID in each file's name, and never write that name again. */
    private static final Pattern WRITTEN_ONCE = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final Pattern ICEBERG_SCAN =
            Pattern.compile("org\\.apache\\.iceberg\\.spark\\.source\\.Spark(BatchQuery|CopyOnWrite)Scan");
    private static final Pattern SKIPS_FILES = Pattern.compile("(?i)ignore(Corrupt|Missing)Files");

    boolean rewritable;

    /** Whether it reads timestamps from text. */
    boolean parsesTimes;

    /** Whether it reads a cache. */
    boolean cached;

    private final String meaning;
    private final Budget budget;

    /** The sources that are catalog tables. A physical scan knows only the table's name. */
    private final Map<TableIdentifier, String> tables = new HashMap<>();

    /** By source, how many of the query's uses of it have no scan yet. */
    private final Map<String, Integer> unscanned = new HashMap<>();

    private final Map<String, String> versions = new TreeMap<>();

    /** The meaning is that of the query's session, as {@link SessionKeys} gives it. */
    Inputs(String meaning, Budget budget) {
        this.meaning = meaning;
        this.budget = budget;
    }

    /** Adds a leaf of the analysed plan to the query's key. */
    void addSource(LogicalPlan leaf, Key key) {
        String source = name(leaf);
        unscanned.merge(source, 1, Integer::sum);
        key.add(source);
        if (leaf instanceof DataSourceV2Relation) {
            key.add(new TreeMap<>(((DataSourceV2Relation) leaf).options()));
            return;
        }
        HadoopFsRelation files = files(leaf);
        Option<CatalogTable> table = ((LogicalRelation) leaf).catalogTable();
        if (table.isDefined()) {
            tables.put(table.get().identifier(), source);
        }
        Map<String, String> options = SessionKeys.sorted(files.options());
        options.forEach((option, value) -> NotComparable.when(
                SKIPS_FILES.matcher(option).matches() && !value.equalsIgnoreCase("false"), ResultGap.UNKNOWN_INPUT));
        NotComparable.when(
                leaf.conf().ignoreCorruptFiles() || leaf.conf().ignoreMissingFiles(), ResultGap.UNKNOWN_INPUT);
        parsesTimes |= Plans.kind(files.fileFormat()).matches("(?i)csv.*|json.*|xml.*")
                && files.schema().catalogString().contains("timestamp");
        key.add(files.fileFormat().getClass().getName())
                .add(options)
                .add(files.schema().json());
    }

    /** Returns the key of all the versions. */
    Key versionsIn(LogicalPlan optimised) {
        scans(optimised);
        // The optimiser can answer from a table's statistics, and leave no scan to name the version.
        NotComparable.when(unscanned.values().stream().anyMatch(uses -> uses > 0), ResultGap.UNKNOWN_INPUT);
        return new Key().add(versions);
    }

    private void scans(LogicalPlan plan) {
        budget.spend(1);
        if (plan instanceof InMemoryRelation) {
            cached = true;
            CachedScans.of((InMemoryRelation) plan, meaning, budget).forEach(this::cachedScan);
        } else if (plan instanceof LogicalRelation) {
            scanned(name(plan), fileVersion(files(plan).location()));
        } else if (plan instanceof DataSourceV2ScanRelation) {
            DataSourceV2ScanRelation scan = (DataSourceV2ScanRelation) plan;
            scanned(name(scan.relation()), icebergVersion(scan.scan()));
        }
        Plans.expressions(plan).forEach(this::subqueries);
        Plans.children(plan, LogicalPlan.class).forEach(this::scans);
    }

    /** A cache keeps its rows when the files change, and even when Spark lists them again. */
    private void cachedScan(SparkPlan plan) {
        if (plan instanceof BatchScanExec) {
            BatchScanExec scan = (BatchScanExec) plan;
            scanned(scan.table().name(), icebergVersion(scan.scan()));
            return;
        }
        FileSourceScanExec scan = (FileSourceScanExec) plan;
        FileIndex index = scan.relation().location();
        String table = scan.tableIdentifier().isDefined()
                ? tables.get(scan.tableIdentifier().get())
                : null;
        String source = table == null ? rootsOf(index) : table;
        if (index.getClass() != InMemoryFileIndex.class && index.getClass() != CatalogFileIndex.class) {
            scanned(source, fileVersion(index));
            return;
        }
        Set<String> files = new TreeSet<>();
        for (PartitionedFile file : CachedScans.filesRead(scan)) {
            budget.spend(5);
            files.add(version(file.toPath(), file.fileSize(), file.modificationTime()));
            if (file.partitionValues().numFields() > 0) {
                files.add(file.toPath().getParent() + " " + file.partitionValues());
            }
        }
        scanned(source, keyOf(files));
    }

    private void subqueries(Expression expression) {
        budget.spend(1);
        if (Plans.kind(expression).equals("DynamicPruningExpression")) {
            // It scans sources again only to narrow another scan, such as that of the files which a MERGE rewrites.
            return;
        }
        if (expression instanceof SubqueryExpression) {
            scans(((SubqueryExpression) expression).plan());
        }
        Plans.children(expression, Expression.class).forEach(this::subqueries);
    }

    private void scanned(String source, String version) {
        unscanned.merge(source, -1, Integer::sum);
        // With two versions of one source, the key would not say which of them stands where.
        NotComparable.when(
                !versions.computeIfAbsent(source, first -> version).equals(version),
                cached ? ResultGap.CACHED_INPUT : ResultGap.UNKNOWN_INPUT);
    }

    private String fileVersion(FileIndex index) {
        if (Plans.kind(index).equals("PreparedDeltaFileIndex")) {
            return Reflect.call(Reflect.call(index, "metadata"), "id") + "@" + Reflect.call(index, "version");
        }
        NotComparable.when(index.getClass() != InMemoryFileIndex.class, ResultGap.UNKNOWN_INPUT);
        List<FileStatus> listing = Reflect.list(index, "allFiles", FileStatus.class);
        budget.spend(5L * listing.size());
        Set<String> files = new TreeSet<>();
        for (FileStatus file : listing) {
            files.add(version(file.getPath(), file.getLen(), file.getModificationTime()));
        }
        // A catalog can give the same directory another value.
        for (PartitionPath partition :
                Reflect.list(Reflect.call(index, "partitionSpec"), "partitions", PartitionPath.class)) {
            files.add(partition.path() + " " + partition.values());
        }
        return keyOf(files);
    }

    private String version(Path file, long size, long modified) {
        rewritable = rewritable || !WRITTEN_ONCE.matcher(file.getName()).find();
        return file + " " + size + " " + modified;
    }

    /** An Iceberg table's current snapshot moves on after a scan is planned, so the scan's own files stand for it. */
    private String icebergVersion(Object scan) {
        NotComparable.when(!ICEBERG_SCAN.matcher(scan.getClass().getName()).matches(), ResultGap.UNKNOWN_INPUT);
        Set<String> files = new TreeSet<>();
        // The same files read differently once columns are renamed.
        files.add(Reflect.call(Reflect.call(scan, "table"), "schema").toString());
        for (Object task : (List<?>) Reflect.call(scan, "tasks")) {
            budget.spend(5);
            files.add(Reflect.call(Reflect.call(task, "file"), "path").toString());
            for (Object deletes : (List<?>) Reflect.call(task, "deletes")) {
                budget.spend(5);
                files.add(Reflect.call(deletes, "path").toString());
            }
        }
        return keyOf(files);
    }

    private static String keyOf(Set<String> files) {
        Key key = new Key();
        files.forEach(key::add);
        return key.finish();
    }

    private static String name(LogicalPlan leaf) {
        if (leaf instanceof DataSourceV2Relation) {
            return ((DataSourceV2Relation) leaf).table().name();
        }
        FileIndex index = files(leaf).location();
        // Pruning replaces a catalog table's root with the directories of its partitions.
        return ((LogicalRelation) leaf).catalogTable().isDefined()
                ? ((LogicalRelation) leaf).catalogTable().get().location().toString()
                : rootsOf(index);
    }

    private static String rootsOf(FileIndex index) {
        return keyOf(Reflect.list(index, "rootPaths", Path.class).stream()
                .map(Path::toString)
                .collect(Collectors.toCollection(TreeSet::new)));
    }

    private static HadoopFsRelation files(LogicalPlan leaf) {
        Object relation = ((LogicalRelation) leaf).relation();
        NotComparable.when(!(relation instanceof HadoopFsRelation), ResultGap.UNKNOWN_INPUT);
        return (HadoopFsRelation) relation;
    }
}
