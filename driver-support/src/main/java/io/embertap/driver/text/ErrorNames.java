package io.embertap.driver.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The parameters of well-known errors that are names: a column, a table, a type, a function, a class or a path. */
final class ErrorNames {
    private static final String TYPE = "\"((?:BOOLEAN|(?:TINY|SMALL|BIG)?INT|FLOAT|DOUBLE|STRING|BINARY|DATE|TIME"
            + "|TIMESTAMP(?:_NTZ)?|DECIMAL))(?:\\(\\d{1,2},\\d{1,2}\\))?\"";
    private static final String PATH = "(\\S+?)[.,]?(?=\\s|$)";
    private static final String IDENTIFIER = "((?:`[^`\\n]{1,128}`\\.){0,4}`[^`\\n]{1,128}`)";
    private static final String UNCLASSIFIED = "org\\.apache\\.spark\\.SparkException";

    /** Each reads a message from its start, where no value can stand before the name, or takes it from a fixed list. */
    private static final List<Rule> RULES = Arrays.asList(
            new Rule(
                    "UNRESOLVED_(?:COLUMN|FIELD|ROUTINE|USING_COLUMN_FOR_JOIN)|AMBIGUOUS_(?:REFERENCE|COLUMN)\\w*"
                            + "|(?:TABLE_OR_VIEW|VIEW|SCHEMA|FIELD|COLUMN|ROUTINE)_(?:NOT_FOUND|ALREADY_EXISTS)"
                            + "|INCOMPATIBLE_DATA_FOR_TABLE|FAILED_EXECUTE_UDF",
                    "[\\w ,.:(]{0,100}" + IDENTIFIER,
                    "%s"),
            new Rule(
                    "CAST_INVALID_INPUT|CAST_OVERFLOW",
                    "(?s).* of the type " + TYPE + " cannot be cast to " + TYPE,
                    "%s to %s"),
            new Rule(UNCLASSIFIED + "|FAILED_READ_FILE", "Encountered error while reading file " + PATH, "file %s"),
            new Rule(
                    "FAILED_READ_FILE",
                    "Encountered [^\\n]*\\. Data type mismatches when reading Parquet column \\[([^\\]\\n]+)]",
                    "column %s"),
            new Rule(
                    UNCLASSIFIED,
                    "Parquet column cannot be converted in file " + PATH + " Column: \\[([^\\]\\n]+)]",
                    "file %s, column %s"),
            new Rule("CANNOT_READ_FILE_FOOTER", "Could not read footer for file: " + PATH, "file %s"),
            new Rule("TASK_WRITE_FAILED", "Task failed while writing rows to " + PATH, "path %s"),
            new Rule("PATH_NOT_FOUND|PATH_ALREADY_EXISTS", "Path (?:does not exist: )?" + PATH, "path %s"),
            new Rule("DATA_SOURCE_NOT_FOUND", "Failed to find the data source: ([\\w.]+?)\\.\\s", "source %s"),
            new Rule(
                    "java\\.lang\\.(?:ClassNotFoundException|NoClassDefFoundError)|java\\.io\\.NotSerializableException",
                    "(?:Could not initialize class )?((?:\\w+[./]){1,20}[\\w$]+)(?=\\s|$)",
                    "%s"),
            new Rule("ModuleNotFoundError", "No module named '([\\w.]+)'", "%s"));

    private ErrorNames() {}

    /** The subject is the error's condition, or else its class. */
    static List<String> in(String subject, String message, UnaryOperator<String> filter) {
        List<String> names = new ArrayList<>();
        for (Rule rule : RULES) {
            Matcher found = rule.message.matcher(message);
            if (rule.subject.matcher(subject).matches() && found.lookingAt()) {
                names.add(String.format(
                        rule.wording,
                        IntStream.rangeClosed(1, found.groupCount())
                                .mapToObj(found::group)
                                .map(filter)
                                .toArray()));
            }
        }
        return names;
    }

    private static final class Rule {
        final Pattern subject;
        final Pattern message;
        final String wording;

        Rule(String subject, String message, String wording) {
            this.subject = Pattern.compile("(?:" + subject + ")(?:\\.[A-Z0-9_]+)?");
            this.message = Pattern.compile(message);
            this.wording = wording;
        }
    }
}
