package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.benchmarks.Tpch;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With the seal, queries give what they give without Embertap, keep their operators, and raise nothing. */
@Tag("full")
class SealedQueriesIT {
    private static final Duration LIMIT = Duration.ofHours(2);
    private static final int RANDOM_QUERIES = Integer.getInteger("embertap.queries", 2000);

    private static final String FIXED = mode(false, "-1", "-1", false);
    private static final String ADAPTIVE = mode(true, "10m", "10m", false);
    private static final String SKEW_JOINS = mode(true, "-1", "-1", true);
    private static final String LATE_BROADCASTS = mode(true, "-1", "10m", false);
    private static final List<String> MODES = List.of(FIXED, ADAPTIVE, SKEW_JOINS, LATE_BROADCASTS);

    @RegisterExtension
    final Bench bench = new Bench();

    /** Each engine meets a query in another mode. */
    @ParameterizedTest
    @CsvSource({"3, 0", "4, 1", "comet, 2"})
    void randomQueries(String engine, int firstMode) throws Exception {
        RandomQueries random = new RandomQueries(Long.getLong("embertap.seed", 20));
        List<String> queries = IntStream.range(firstMode, firstMode + RANDOM_QUERIES)
                .mapToObj(at -> MODES.get(at % MODES.size()) + random.next())
                .toList();

        List<Outcome> sealed = compare(engine, RandomQueries::tables, queries, queries);

        assertThat(sealed)
                .filteredOn(outcome -> outcome.rows.startsWith("failed"))
                .hasSizeLessThan(RANDOM_QUERIES / 50);
        assertThat(sealed).filteredOn(outcome -> outcome.rows.startsWith("0 ")).hasSizeLessThan(RANDOM_QUERIES / 3);
        for (String read : List.of("skewed", "local", "coalesced")) {
            assertThat(sealed).as(read).anyMatch(outcome -> outcome.reads.contains(read));
        }
        assertThat(seal().path("readsCounted").asInt()).isGreaterThan(RANDOM_QUERIES / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3", "4", "comet"})
    void tpch(String engine) throws Exception {
        List<String> statements = List.of(Tpch.queries().split(";\n"));
        String views = statements.stream()
                .filter(statement -> statement.startsWith("CREATE"))
                .collect(Collectors.joining(";\n", "", ";\n"));
        List<String> queries = statements.stream()
                .filter(statement -> !statement.matches("(?is)\\s*(CREATE|DROP).*"))
                .toList();

        inEveryMode(engine, data -> Tpch.tables(data, 0.02, Tpch.DECIMAL) + views, queries, 22);

        JsonNode seal = seal();
        assertThat(seal.path("exchanges").asInt())
                .as(seal.toString())
                .isGreaterThanOrEqualTo(9
                        * seal.path("unsealed")
                                .valueStream()
                                .mapToInt(JsonNode::asInt)
                                .sum());
    }

    @ParameterizedTest
    @ValueSource(strings = {"3", "4", "comet"})
    void tpcds(String engine) throws Exception {
        // Strict arithmetic would fail the query that divides by a count, which at this scale is zero.
        inEveryMode(
                engine,
                data -> Tpcds.tables(data, 0.03) + "SET spark.sql.ansi.enabled=false;\n",
                Tpcds.queries(bench.project),
                103);
    }

    /** Those that may rightly differ from run to run, even in part, are left out. */
    @ParameterizedTest
    @ValueSource(strings = {"3", "4", "comet", "4.0", "4.2"})
    void shapes(String engine) throws Exception {
        List<String> queries = new ArrayList<>();
        boolean repeats = false;
        for (String line : Files.readAllLines(bench.script("query-shapes.sql"))) {
            if (line.startsWith("--")) {
                repeats = line.matches("-- (compared|cached_input).*");
            } else if (repeats && !line.startsWith("INSERT") && !line.contains("/* in part */")) {
                queries.add(line.replaceFirst(";$", ""));
            }
        }
        assertThat(queries).hasSizeGreaterThanOrEqualTo(40);

        inEveryMode(
                engine,
                data -> Files.readString(bench.script("query-tables.sql")).replace("DATA", data.toString()),
                queries,
                queries.size());
    }

    private void inEveryMode(String engine, Tables tables, List<String> queries, int count) throws Exception {
        List<String> all = MODES.stream()
                .flatMap(mode -> queries.stream().map(query -> mode + query))
                .toList();

        assertThat(compare(engine, tables, all.subList(0, count), all))
                .hasSize(count * MODES.size())
                .noneMatch(outcome -> outcome.rows.startsWith("failed"));
    }

    /** The sealed queries are the plain ones, perhaps several times over in other modes. */
    private List<Outcome> compare(String engine, Tables tables, List<String> plain, List<String> sealed)
            throws Exception {
        Children.Child withSeal = start(engine, tables, sealed, true);
        List<Outcome> expected = outcomes(start(engine, tables, plain, false));
        List<Outcome> actual = outcomes(withSeal);

        assertThat(expected).hasSameSizeAs(plain);
        assertThat(actual).hasSameSizeAs(sealed);
        SoftAssertions.assertSoftly(softly -> IntStream.range(0, actual.size()).forEach(at -> {
            Outcome reference = expected.get(at % expected.size());
            softly.assertThat(actual.get(at).rows).as("%s", sealed.get(at)).isEqualTo(reference.rows);
            // Adaptive execution may rightly choose another join for the larger rows.
            if (sealed.get(at).startsWith(FIXED)) {
                softly.assertThat(actual.get(at).operators())
                        .as("%s", sealed.get(at))
                        .isEqualTo(reference.operators());
            }
        }));
        JsonNode app = bench.service().ended(bench.name);
        System.out.println(engine + ": " + app.path("shuffleChecks"));
        assertThat(app.path("findings").findValuesAsText("type"))
                .doesNotContain("shuffle_corruption", "result_divergence");
        assertThat(app.at("/shuffleChecks/verified").asInt()).isGreaterThan(sealed.size() / 2);
        assertThat(withSeal.log()).doesNotContain("the seal met a fault");
        return actual;
    }

    private Children.Child start(String engine, Tables tables, List<String> queries, boolean sealed)
            throws IOException {
        Path script = Files.writeString(
                bench.directory.resolve(sealed + ".sql"),
                tables.script(bench.directory.resolve("data-" + sealed)) + String.join(";\n", queries) + ";\n");
        ExampleJob job = bench.job("QueryOutcomes")
                .set("spark.master", "local[1]")
                .set("spark.sql.shuffle.partitions", "3")
                .set("spark.sql.files.minPartitionNum", "3")
                .set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "100")
                .set("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "1")
                .set("spark.log.level", "WARN")
                .arguments(script.toString());
        return bench.startOn(engine, sealed ? job.sealing() : job.set("spark.extraListeners", ""));
    }

    private JsonNode seal() throws Exception {
        return bench.service().ended(bench.name).at("/shuffleChecks/seal");
    }

    private static List<Outcome> outcomes(Children.Child run) throws Exception {
        return run.finish(LIMIT)
                .lines()
                .map(line -> line.split(" \\| "))
                .filter(parts -> parts.length == 3)
                .map(parts -> new Outcome(parts[0], parts[1], parts[2]))
                .toList();
    }

    private static String mode(boolean adaptive, String broadcast, String lateBroadcast, boolean skew) {
        return """
                SET spark.sql.adaptive.enabled=%s;
                SET spark.sql.autoBroadcastJoinThreshold=%s;
                SET spark.sql.adaptive.autoBroadcastJoinThreshold=%s;
                SET spark.sql.adaptive.forceOptimizeSkewedJoin=%s;
                SET spark.sql.adaptive.advisoryPartitionSizeInBytes=%s;
                """.formatted(adaptive, broadcast, lateBroadcast, skew, skew ? "500" : "64m");
    }

    private record Outcome(String rows, String inJvm, String reads) {
        /** The seal's own operators run in the JVM where those around them do. */
        List<String> operators() {
            return Stream.of(inJvm.split("\\W+"))
                    .filter(kind -> !kind.matches("|Project|Filter"))
                    .toList();
        }
    }

    private interface Tables {
        String script(Path data) throws IOException;
    }
}
