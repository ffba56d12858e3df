package io.embertap.driver.plan;

import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.SqlCosts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an operator's time, and the data that it scans or writes, off its metrics and its description. */
final class NodeCosts {
    static final String FETCH_WAIT = "fetch wait time";
    /** In generated code it includes all that feeds the aggregation. */
    private static final String AGGREGATION = "time in aggregation build";

    /** Photon's, RAPIDS', Comet's and generated code's own totals. */
    private static final List<String> WHOLE_TIMES =
            Arrays.asList("exclusive time", "op time", "total time (in ms) spent in this operator", "duration");

    private static final List<String> PART_TIMES = Arrays.asList(
            "scan time",
            "sort time",
            AGGREGATION,
            "Total time for collecting build-side of join",
            "Total time for joining",
            "time to run Python workers",
            "time to build hash map",
            "time to build",
            "time to broadcast",
            "shuffle write time",
            FETCH_WAIT,
            "task commit time",
            "job commit time");
    private static final List<String> ROWS =
            Arrays.asList("number of output rows", "output rows", "Number of rows produced", "shuffle records written");
    private static final List<String> BYTES = Arrays.asList("size of files read", "written output");
    private static final List<String> FILES = Arrays.asList("number of files read", "number of written files");

    private static final List<String> PARTITIONS = Arrays.asList("number of partitions read", "number of dynamic part");
    private static final List<String> DATA_SIZE = Arrays.asList("data size");

    private static final List<String> SHUFFLED = Arrays.asList("shuffle bytes written", "num bytes written");
    private static final List<String> SPILLED = Arrays.asList(
            "spill size",
            "num bytes spilled to disk due to memory pressure",
            "total spilled bytes",
            "Total spilled bytes",
            "disk spilled bytes");
    static final Set<String> METRICS = Stream.of(
                    WHOLE_TIMES, PART_TIMES, ROWS, BYTES, FILES, PARTITIONS, DATA_SIZE, SHUFFLED, SPILLED)
            .flatMap(List::stream)
            .collect(Collectors.toSet());

    private static final Pattern SCAN =
            Pattern.compile("(?!Local|InMemory)\\w*Scan (?!Existing|OneRow)(\\w+)([^\\s\\[(]*)\\s*([^\\s\\[(]*)");
    private static final Pattern WRITE =
            Pattern.compile("(?:Execute )?(?:Gpu)?(?:InsertInto|SaveIntoDataSource|AppendData|Overwrite(?:By|Part))");
    private static final Pattern CREATE_TABLE = Pattern.compile("Execute \\w*Create\\w*TableAsSelect");
    private static final Pattern CREATE_IN_CATALOG = Pattern.compile("\\w*(?:Create|Replace)TableAsSelect");
    private static final Pattern NEW_TABLE =
            Pattern.compile("AsSelectCommand (`[^\\s,]+)|(?:@\\p{XDigit}+,|TableName:) ([^\\s,]+)");
    private static final Pattern FIRST_PATH = Pattern.compile("(?:^|Location: )\\w+(?:\\([^)]*\\))? ?\\[([^\\],]+)");
    private static final Pattern TARGET =
            Pattern.compile("InsertInto\\w+ ([^\\s,]+)|(?:table|path)(?:=| -> )([^\\s,)\\]]+)");
    private static final Pattern WRITTEN_FORMAT = Pattern.compile(
            "(?i)[ .](parquet|orc|csv|json|text|avro|delta|iceberg|jdbc|hive)(?:,|[a-z]*(?:Format|Source|Provider|Write))");

    private final PlanNode node;
    private final Map<Long, Long> values;

    NodeCosts(PlanNode node, Map<Long, Long> values) {
        this.node = node;
        this.values = values;
    }

    SqlCosts.Operator operator() {
        SqlCosts.Operator operator = new SqlCosts.Operator();
        operator.name = Scrubber.operator(node.name);
        Long time = time(true);
        operator.timeMs = time == null ? 0 : time;
        operator.rows = first(ROWS);
        return operator;
    }

    SqlCosts.Node node() {
        SqlCosts.Node operator = new SqlCosts.Node();
        SqlCosts.DataSource source = dataSource();
        operator.name = Scrubber.operator(node.name);
        operator.location = source == null ? null : source.location;
        operator.functions = PythonFunctions.in(node);
        operator.timeMs = time(false);
        operator.rows = rows();
        operator.bytes = Stream.of(BYTES, SHUFFLED, DATA_SIZE)
                .map(this::first)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        operator.spillBytes = first(SPILLED);
        return operator;
    }

    private @Nullable Long time(boolean withAggregation) {
        Long whole = first(WHOLE_TIMES);
        return whole != null
                ? whole
                : PART_TIMES.stream()
                        .filter(name -> withAggregation || !name.equals(AGGREGATION))
                        .map(this::value)
                        .filter(Objects::nonNull)
                        .reduce(Long::sum)
                        .orElse(null);
    }

    SqlCosts.@Nullable DataSource dataSource() {
        SqlCosts.DataSource source = new SqlCosts.DataSource();
        Matcher scan = SCAN.matcher(node.name);
        if (scan.lookingAt()) {
            // After BatchScan comes a table, and after the other scans a format and perhaps a table.
            boolean tableFirst = node.name.contains("BatchScan");
            String table = tableFirst ? scan.group(1) + scan.group(2) : scan.group(3);
            String path = found(FIRST_PATH, node.location == null ? node.text : node.location);
            source.format = tableFirst ? null : scan.group(1).toLowerCase(Locale.ROOT);
            source.location = table.isEmpty() || (tableFirst && path != null) ? path : table;
        } else if (WRITE.matcher(node.name).lookingAt()) {
            String format = found(WRITTEN_FORMAT, node.text);
            source.written = true;
            source.format = format == null ? null : format.toLowerCase(Locale.ROOT);
            source.location = found(TARGET, node.text);
        } else if (createsTable()) {
            String table = found(NEW_TABLE, node.text);
            source.written = true;
            source.location = table == null ? null : table.replace("`", "");
        } else {
            return null;
        }
        source.rows = first(ROWS);
        source.bytes = first(BYTES);
        source.files = first(FILES);
        Long partitions = first(PARTITIONS);
        if (partitions != null && partitions > 0) {
            source.partitions = partitions;
            source.pruned =
                    node.text.contains("PartitionFilters: [") ? !node.text.contains("PartitionFilters: []") : null;
        }
        return source;
    }

    @Nullable
    Long rows() {
        return first(ROWS);
    }

    @Nullable
    Long fileBytes() {
        return first(BYTES);
    }

    /** The size in memory of what an exchange passed on. */
    @Nullable
    Long dataSize() {
        return first(DATA_SIZE);
    }

    /** From Spark 3.4 on, the command has no metrics and leaves the writing to an execution of its own. */
    private boolean createsTable() {
        return CREATE_IN_CATALOG.matcher(node.name).lookingAt()
                || (CREATE_TABLE.matcher(node.name).lookingAt() && !node.metrics.isEmpty());
    }

    private static @Nullable String found(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        if (!match.find()) {
            return null;
        }
        return match.group(1) == null ? match.group(2) : match.group(1);
    }

    private @Nullable Long first(List<String> names) {
        return names.stream()
                .map(this::value)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Long value(String name) {
        PlanNode.Metric metric = node.metrics.get(name);
        Long value = metric == null ? null : values.get(metric.id);
        if (metric == null || value == null) {
            return null;
        }
        return metric.nanos ? value / 1_000_000 : value;
    }
}
