package io.embertap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;

/** TPC-H's tables and 22 queries, from Trino's generator, as SQL scripts for Spark. */
public final class Tpch {
    public static final String DECIMAL = "DECIMAL(12, 2)";

    private Tpch() {}

    /** Writes the tables as text, and returns the statements that turn them into views of Parquet files. */
    public static String tables(Path directory, double scale, String moneyType) throws IOException {
        Files.createDirectories(directory);
        StringBuilder script = new StringBuilder();
        for (TpchTable<?> table : TpchTable.getTables()) {
            String name = table.getTableName();
            Path text = directory.resolve(name + ".tbl");
            try (Writer out = Files.newBufferedWriter(text)) {
                for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
                    out.append(row.toLine()).append('\n');
                }
            }
            String columns = table.getColumns().stream()
                    .map(column -> column.getColumnName() + " " + type(column, moneyType))
                    .collect(Collectors.joining(", "));
            script.append("""
                    CREATE TEMP VIEW %1$s_text (%2$s) USING csv OPTIONS (path '%3$s', sep '|');
                    INSERT OVERWRITE DIRECTORY '%4$s' USING parquet SELECT /*+ REPARTITION(4) */ * FROM %1$s_text;
                    CREATE TEMP VIEW %1$s USING parquet OPTIONS (path '%4$s');
                    """.formatted(name, columns, text, directory.resolve(name)));
        }
        return script.toString();
    }

    public static String queries() throws IOException {
        StringBuilder script = new StringBuilder();
        for (int number = 1; number <= 22; number++) {
            try (InputStream query =
                    Objects.requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
                script.append(new String(query.readAllBytes(), UTF_8)
                                .replaceAll("--.*", "")
                                .replaceAll("(?i)decimal '([\\d.]+)'", "$1")
                                .replace("OR REPLACE VIEW", "OR REPLACE TEMP VIEW")
                                .strip()
                                .replaceFirst(";$", ""))
                        .append(";\n");
            }
        }
        return script.toString();
    }

    private static String type(TpchColumn<?> column, String moneyType) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> moneyType;
            case VARCHAR -> "STRING";
        };
    }
}
