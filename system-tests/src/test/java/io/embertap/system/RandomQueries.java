package io.embertap.system;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded queries of joins, unions, windows, subqueries and aggregates, whose rows do not depend on any order. */
final class RandomQueries {
    private static final int MAX_ROWS = 6000;

    /** A payload is only carried along: it has no order, or sums of it would not be exact. */
    private enum Type {
        WHOLE,
        MONEY,
        HALVES,
        TEXT,
        DAY,
        PAYLOAD
    }

    private record Column(String name, Type type) {}

    /** Its first column is a whole number, the key. It has at most so many rows, and so many with one key. */
    private record Relation(String sql, List<Column> columns, long rows, long perKey) {
        String key() {
            return columns.get(0).name;
        }

        String from() {
            return " FROM (" + sql + ")";
        }

        String names() {
            return columns.stream().map(Column::name).collect(Collectors.joining(", "));
        }

        boolean isOrdered() {
            return columns.stream().noneMatch(column -> column.type == Type.PAYLOAD);
        }

        Relation as(String query) {
            return new Relation(query, columns, rows, perKey);
        }
    }

    private static final List<Column> SOURCES = List.of(
            new Column("id", Type.WHOLE),
            new Column("IF(id % 5 = 0, NULL, CAST(id % 9 AS INT))", Type.WHOLE),
            new Column("CAST(id % 3 AS TINYINT)", Type.WHOLE),
            new Column("IF(id % 7 = 0, NULL, CAST(id / 4 AS DECIMAL(12, 2)))", Type.MONEY),
            new Column("CAST(id - 50 AS DECIMAL(24, 4))", Type.MONEY),
            new Column("CAST(id / 2 AS DOUBLE)", Type.HALVES),
            new Column("IF(id % 11 = 0, NULL, repeat('é', CAST(id % 4 AS INT)))", Type.TEXT),
            new Column("concat('a text that is longer than one stripe of the hash ', id % 13)", Type.TEXT),
            new Column("date_add(DATE '1969-12-01', CAST(id % 60 AS INT))", Type.DAY),
            new Column("id % 2 = 0", Type.PAYLOAD),
            new Column("timestamp_seconds(id * 100000)", Type.PAYLOAD),
            new Column(
                    "element_at(array(DOUBLE('NaN'), DOUBLE('-0.0'), DOUBLE('inf'), NULL), CAST(id % 4 + 1 AS INT))",
                    Type.PAYLOAD),
            new Column("CAST(id / 4 AS FLOAT)", Type.PAYLOAD),
            new Column("CAST(concat('b', id) AS BINARY)", Type.PAYLOAD),
            new Column("IF(id % 6 = 0, NULL, array(id % 3, NULL, id))", Type.PAYLOAD),
            new Column("named_struct('a', id % 4, 'b', array(concat('n', id % 2)))", Type.PAYLOAD),
            new Column("array(CAST(id AS DECIMAL(9, 1)))", Type.PAYLOAD),
            new Column("map('x', id, 'y', NULL)", Type.PAYLOAD));

    private final Random random;
    private int names;

    RandomQueries(long seed) {
        random = new Random(seed);
    }

    /** A table with even keys, one where a key has most rows, and a small one. */
    static String tables(Path data) {
        String columns = IntStream.range(0, SOURCES.size())
                .mapToObj(at -> SOURCES.get(at).name + " AS s" + at)
                .collect(Collectors.joining(", "));
        return Stream.of(
                        List.of("even", "IF(id % 100 = 99, NULL, id % 100)", "300"),
                        List.of("hot", "IF(id % 4 = 0, id, 1)", "600"),
                        List.of("small", "id * 3", "12"))
                .map(table ->
                        """
                        INSERT OVERWRITE DIRECTORY '%1$s' USING parquet SELECT %3$s AS k, %5$s FROM range(0, %4$s, 1, 3);
                        CREATE TEMP VIEW %2$s USING parquet OPTIONS (path '%1$s');
                        """.formatted(data.resolve(table.get(0)), table.get(0), table.get(1), table.get(2), columns))
                .collect(Collectors.joining());
    }

    String next() {
        names = 0;
        Relation result = relation(2 + random.nextInt(2));
        return result.sql + (random.nextInt(6) == 0 ? " ORDER BY " + result.key() : "");
    }

    private Relation relation(int depth) {
        if (depth == 0) {
            return table();
        }
        Relation input = relation(depth - 1);
        return switch (random.nextInt(14)) {
            case 0, 1, 2, 3 -> join(input, relation(random.nextInt(depth)));
            case 4, 5 -> aggregate(input);
            case 6 -> union(input, relation(random.nextInt(depth)));
            case 7 -> window(input);
            case 8 -> subquery(input, relation(random.nextInt(depth)));
            case 9 -> selfJoin(input);
            case 10 ->
                input.as("SELECT /*+ "
                        + pick(
                                        "REPARTITION(3)",
                                        "REPARTITION(1)",
                                        "REPARTITION(KEY)",
                                        "REBALANCE(KEY)",
                                        "REBALANCE",
                                        "REPARTITION_BY_RANGE(3, KEY)",
                                        "COALESCE(1)")
                                .replace("KEY", input.key())
                        + " */ *" + input.from());
            case 11 ->
                input.isOrdered()
                        ? input.as("SELECT * FROM (SELECT " + pick("DISTINCT *", "*") + input.from() + " ORDER BY "
                                + input.names() + " LIMIT 40)")
                        : aggregate(input);
            case 12 ->
                input.as("SELECT *" + input.from() + " WHERE " + input.key()
                        + pick(" % 3 = 1", " % 2 = 0", " < 20", " % 101 = 200"));
            default -> totals(input);
        };
    }

    private Relation table() {
        List<Column> columns = new ArrayList<>();
        List<String> items = new ArrayList<>(List.of(item(columns, "k", Type.WHOLE)));
        for (int more = random.nextInt(4); more > 0; more--) {
            int source = random.nextInt(random.nextBoolean() ? SOURCES.size() : 9);
            items.add(item(columns, "s" + source, SOURCES.get(source).type));
        }
        String select = "SELECT " + String.join(", ", items) + " FROM ";
        return switch (random.nextInt(6)) {
            case 0, 1 -> new Relation(select + "hot", columns, 600, 450);
            case 2 -> new Relation(select + "small", columns, 12, 1);
            default -> new Relation(select + "even", columns, 300, 3);
        };
    }

    private Relation join(Relation left, Relation other) {
        Relation right = joined(left, other) > MAX_ROWS ? aggregate(other) : other;
        String kind = pick("INNER", "INNER", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
        String sql = "SELECT " + pick("", "", "", "/*+ SHUFFLE_HASH(r) */ ", "/*+ MERGE(r) */ ", "/*+ BROADCAST(r) */ ")
                + "*" + left.from() + " l " + kind + " JOIN (" + right.sql + ") r ON " + left.key() + " = "
                + right.key();
        if (kind.contains(" ")) {
            return left.as(sql);
        }
        long rows = joined(left, right) + (kind.equals("INNER") ? 0 : left.rows + right.rows);
        return new Relation(
                sql,
                Stream.concat(left.columns.stream(), right.columns.stream()).toList(),
                rows,
                Math.min(rows, left.perKey * right.perKey));
    }

    private static long joined(Relation left, Relation right) {
        return Math.min(left.rows * right.perKey, right.rows * left.perKey);
    }

    /** Spark reuses the exchanges of one side for the other. */
    private Relation selfJoin(Relation input) {
        Relation side = joined(input, input) > MAX_ROWS ? aggregate(input) : input;
        List<Column> columns = new ArrayList<>();
        String items = side.columns.stream()
                .map(column -> item(columns, column.name, column.type))
                .collect(Collectors.joining(", "));
        return join(side, new Relation("SELECT " + items + side.from(), columns, side.rows, side.perKey));
    }

    private Relation aggregate(Relation input) {
        List<Column> columns = new ArrayList<>();
        String key = input.key() + pick("", "", " % 17");
        String items = item(columns, key, Type.WHOLE) + measures(input, columns);
        return new Relation(
                "SELECT " + items + input.from() + " GROUP BY "
                        + (random.nextInt(8) == 0 ? "ROLLUP(" + key + ")" : key),
                columns,
                Math.min(input.rows + 1, 600),
                1);
    }

    private Relation totals(Relation input) {
        List<Column> columns = new ArrayList<>();
        return new Relation(
                "SELECT " + item(columns, "count(*) % 50", Type.WHOLE) + measures(input, columns) + input.from(),
                columns,
                1,
                1);
    }

    private String measures(Relation input, List<Column> columns) {
        StringBuilder items = new StringBuilder();
        for (int more = random.nextInt(4); more > 0; more--) {
            Column column = input.columns.get(random.nextInt(input.columns.size()));
            String function = switch (column.type) {
                case PAYLOAD -> "count(#)";
                case TEXT, DAY -> pick("min(#)", "max(#)", "count(DISTINCT #)", "sort_array(collect_set(#))");
                default ->
                    pick(
                            "sum(#)",
                            "sum(#)",
                            "avg(#)",
                            "avg(#)",
                            "max(#)",
                            "count(DISTINCT #)",
                            "sum(DISTINCT #)",
                            "round(stddev(#) + 0.000317, 2)",
                            "percentile(#, 0.5)",
                            "size(collect_list(#))",
                            "java_method('java.lang.String', 'valueOf', CAST(avg(#) > 9 AS STRING))");
            };
            Type type = function.matches("(sum|min|max).*")
                    ? column.type
                    : function.matches("(count|size).*") ? Type.WHOLE : Type.PAYLOAD;
            items.append(", ").append(item(columns, function.replace("#", column.name), type));
        }
        return items.toString();
    }

    private Relation union(Relation left, Relation right) {
        List<Column> columns = new ArrayList<>();
        String first = "SELECT " + item(columns, left.key(), Type.WHOLE);
        String second = "SELECT " + right.key();
        for (Column column : left.columns.subList(1, left.columns.size())) {
            Optional<Column> match = right.columns.stream()
                    .filter(other -> other.type == column.type && other.type != Type.PAYLOAD)
                    .findFirst();
            first += ", " + item(columns, column.name, column.type);
            second += ", " + match.map(Column::name).orElse("NULL");
        }
        String kind = left.isOrdered() ? pick("UNION ALL", "UNION ALL", "UNION", "EXCEPT", "INTERSECT") : "UNION ALL";
        return new Relation(
                "SELECT * FROM (" + first + left.from() + " " + kind + " " + second + right.from() + ")",
                columns,
                left.rows + right.rows,
                left.perKey + right.perKey);
    }

    private Relation window(Relation input) {
        List<Column> columns = new ArrayList<>(input.columns);
        List<Column> ordered = input.columns.stream()
                .filter(column -> column.type != Type.PAYLOAD)
                .toList();
        String over = " OVER ("
                + pick("PARTITION BY KEY ", "PARTITION BY KEY % 5 ", "").replace("KEY", input.key()) + "ORDER BY "
                + ordered.get(random.nextInt(ordered.size())).name + ")";
        String rank = item(
                columns, pick("rank()", "dense_rank()", "count(*)", "sum(" + input.key() + " % 7)") + over, Type.WHOLE);
        String sql = "SELECT *, " + rank + input.from();
        return new Relation(
                random.nextInt(3) == 0
                        ? "SELECT * FROM (" + sql + ") WHERE " + columns.get(columns.size() - 1).name + " < 4"
                        : sql,
                columns,
                input.rows,
                input.perKey);
    }

    private Relation subquery(Relation outer, Relation inner) {
        return outer.as("SELECT *" + outer.from() + " WHERE "
                + pick(
                                "OUTER IN (SELECT INNER FROM)",
                                "OUTER NOT IN (SELECT INNER FROM WHERE INNER > 5)",
                                "EXISTS (SELECT 1 FROM WHERE INNER = OUTER) OR OUTER = 2",
                                "OUTER <= (SELECT max(INNER) FROM)",
                                "(SELECT count(*) FROM WHERE INNER = OUTER) < 4")
                        .replace("OUTER", outer.key())
                        .replace("INNER", inner.key())
                        .replace(" FROM", inner.from()));
    }

    private String item(List<Column> columns, String expression, Type type) {
        columns.add(new Column("c" + names++, type));
        return expression + " AS " + columns.get(columns.size() - 1).name;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
