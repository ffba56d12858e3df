package io.embertap.system;

import io.embertap.harness.Project;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** TPC-DS' tables, from Trino's generator, and its queries, from the jar of Spark's own tests. */
final class Tpcds {
    /** The generator gives some tables millions of rows at any scale. */
    private static final int MAX_ROWS = 150_000;

    private Tpcds() {}

    static String tables(Path directory, double scale) throws IOException {
        Files.createDirectories(directory);
        Session session = Session.getDefaultSession().withScale(scale);
        StringBuilder script = new StringBuilder();
        for (Table table : Table.getBaseTables()) {
            if (table == Table.DBGEN_VERSION) {
                continue;
            }
            Path text = directory.resolve(table.getName() + ".dat");
            try (Writer out = Files.newBufferedWriter(text)) {
                Iterator<List<List<String>>> rows = Results.constructResults(table, session.withTable(table))
                        .iterator();
                for (int row = 0; row < MAX_ROWS && rows.hasNext(); row++) {
                    out.append(rows.next().get(0).stream()
                            .map(value -> Objects.toString(value, ""))
                            .collect(Collectors.joining("|", "", "\n")));
                }
            }
            String columns = Stream.of(table.getColumns())
                    .map(column -> column.getName().replace("c_last_review_date_sk", "c_last_review_date") + " "
                            + type(column.getType()))
                    .collect(Collectors.joining(", "));
            script.append("""
                    CREATE TEMP VIEW %1$s_text (%2$s) USING csv OPTIONS (path '%3$s', sep '|');
                    INSERT OVERWRITE DIRECTORY '%4$s' USING parquet SELECT /*+ REPARTITION(2) */ * FROM %1$s_text;
                    CREATE TEMP VIEW %1$s USING parquet OPTIONS (path '%4$s');
                    """.formatted(table.getName(), columns, text, directory.resolve(table.getName())));
        }
        return script.toString();
    }

    /** Without the last LIMIT, which may keep any of the rows that tie. */
    static List<String> queries(Project project) throws IOException {
        List<String> queries = new ArrayList<>();
        try (FileSystem jar =
                        FileSystems.newFileSystem(project.root().resolve("system-tests/target/spark-sql-tests.jar"));
                Stream<Path> files = Files.list(jar.getPath("tpcds"))) {
            for (Path file : files.sorted().toList()) {
                queries.add(
                        Files.readString(file).replaceAll("--.*", "").strip().replaceFirst("(?i)LIMIT 100$", ""));
            }
        }
        return queries;
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ", "
                        + type.getScale().orElseThrow() + ")";
            case VARCHAR, CHAR, TIME -> "STRING";
        };
    }
}
