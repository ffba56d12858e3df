package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.Checks;
import io.embertap.api.SqlDetail;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.finding.Words;
import io.embertap.profile.ResultVerdict;
import io.embertap.profile.Status;
import io.embertap.protocol.ResultColumns;
import io.embertap.protocol.ResultGap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Says whether a query's result was checked and on which columns; and if not, why, and what would change that.
 *
 * @param tone the class of its badge
 */
public record ResultCard(String verdict, String tone, List<String> paragraphs) {
    private static final String NOT_CHECKED = "not checked";
    private static final String CODE_VERSION = ListenerKeys.CODE_VERSION.key;

    static ResultCard of(SqlDetail query, Checks ofApp) {
        ResultVerdict check = query.resultCheck();
        if (check == null) {
            return new ResultCard(NOT_CHECKED, "", List.of(requireNonNullElse(ofApp.note(), whyNone(query.status()))));
        }
        String part = check.columns() == null && check.mergeSource() == null ? "" : " in part";
        return switch (check.outcome()) {
            case PENDING -> of(check, "pending", "info", "Its digest is being compared with those of earlier runs.");
            case VERIFIED ->
                of(
                        check,
                        "verified" + part,
                        "good",
                        "It gave the result that the same query has most often given over the same input.");
            case MISMATCHED ->
                of(
                        check,
                        "differs",
                        "critical",
                        "It gave another result than the same query has given over the same input. The app's finding"
                                + " names the other run.");
            case UNCHECKED -> of(check, NOT_CHECKED, "", whyNot(requireNonNullElse(check.reason(), "")));
        };
    }

    private static ResultCard of(ResultVerdict check, String verdict, String tone, String lead) {
        List<String> paragraphs = new ArrayList<>(List.of(lead));
        if (check.mergeSource() != null) {
            paragraphs.add("The digest is of the MERGE's source rows, and not of what it wrote.");
        }
        if (check.columns() != null) {
            paragraphs.addAll(describe(check.columns()));
        }
        return new ResultCard(verdict, tone, paragraphs);
    }

    private static String whyNone(Status status) {
        if (status == Status.RUNNING) {
            return "A result is checked once its query has ended.";
        }
        return status == Status.FAILED
                ? "A query that failed has no result."
                : "No check of it is recorded. A command such as saveAsTable runs its query as an execution of its"
                        + " own, so look at the ones that follow it.";
    }

    private static List<String> describe(ResultColumns columns) {
        Map<String, List<String>> byReason = columns.listed.stream()
                .collect(Collectors.groupingBy(
                        column -> requireNonNullElse(column.unchecked, ""),
                        TreeMap::new,
                        Collectors.mapping(
                                column -> requireNonNullElse(column.name, "column " + column.position),
                                Collectors.toList())));
        List<String> compared = requireNonNullElse(byReason.remove(""), List.of());
        List<String> sentences = new ArrayList<>();
        sentences.add("The digest has every row, and " + columns.compared + " of the "
                + (columns.compared + columns.omitted) + " columns: " + String.join(", ", compared)
                + (columns.compared > compared.size() ? " and " + (columns.compared - compared.size()) + " more" : "")
                + ".");
        byReason.forEach((reason, names) ->
                sentences.add("It leaves out " + String.join(", ", names) + ". " + whyOmitted(reason)));
        int unlisted = columns.omitted - (columns.listed.size() - compared.size());
        if (unlisted > 0) {
            sentences.add("It also leaves out " + Words.count(unlisted, "other column") + ".");
        }
        return sentences;
    }

    private static String whyOmitted(String reason) {
        return switch (reason) {
            case ResultGap.TIME_DEPENDENT -> "Such values come from the clock or the session.";
            case ResultGap.RANDOM -> "Such values are random, or depend on how the rows were split.";
            case ResultGap.ORDER_DEPENDENT ->
                "Such values may depend on which row came first, as after dropDuplicates, row_number or first."
                        + " A window's own keys are compared, and so are min and max.";
            case ResultGap.ROUNDING ->
                "Such values round or compare a floating-point sum, whose last digit can tip them. Sum decimals to have"
                        + " them compared.";
            case ResultGap.USER_CODE -> "Such values come from a UDF. Set " + CODE_VERSION + " to have them compared.";
            default -> "Such values may rightly differ from run to run.";
        };
    }

    static String whyNot(String reason) {
        return switch (reason) {
            case ResultGap.FIRST_RUN ->
                "This query has not run over this input before, so its digest is kept for the next time. New files, even"
                        + " with the same rows, are another input, and another literal makes another query. Run it again"
                        + " over the same files to have it compared.";
            case ResultGap.TIME_DEPENDENT ->
                "The clock or the session decides which rows it gives, or all of their values. Pass the date as a"
                        + " literal in place of current_date or current_timestamp to have it compared.";
            case ResultGap.RANDOM ->
                "Chance decides which rows it gives, or all of their values. To have it compared, choose rows by a hash"
                        + " of their key, in place of rand or a sample.";
            case ResultGap.ORDER_DEPENDENT ->
                "Its rows may depend on which came first. To have it compared, put any LIMIT last, after an ORDER BY on"
                        + " columns that the result shows. After dropDuplicates, row_number or first, filter, join, group"
                        + " and sort only by their keys.";
            case ResultGap.ROUNDING ->
                "It rounds, compares or groups by a floating-point sum, whose last digit depends on the order of rows."
                        + " Sum decimals to have it compared.";
            case ResultGap.USER_CODE ->
                "It depends on your own code, which may have changed between runs. Set " + CODE_VERSION
                        + ", for example to your commit id, to have scalar UDFs compared. Typed Dataset operations, other"
                        + " kinds of UDF, and those that use a broadcast variable are never compared.";
            case ResultGap.UNKNOWN_INPUT ->
                "Nothing tells which version of its input it read. Files, Delta and Iceberg tables are compared; JDBC,"
                        + " Kafka, RDDs and Hive SerDe tables are not, so write those to files first. Give a partitioned"
                        + " catalog table a partition filter, leave ignoreCorruptFiles and ignoreMissingFiles off, and build a"
                        + " DataFrame anew once its table has changed.";
            case ResultGap.CACHED_INPUT ->
                "It read a cache, and what went into that cache is not certain. To have it compared, fill the cache before"
                        + " the query and under the same SQL settings, or do without it. A query that parses timestamps, or"
                        + " that also reads other files of the cached table, is compared only without the cache.";
            case ResultGap.DELTA_MERGE ->
                "It is a MERGE into a Delta table, or one of its steps. Only the source rows are compared, on the MERGE's"
                        + " own page, and only if Delta materialises them. Set"
                        + " spark.databricks.delta.merge.materializeSource=all to make it do so.";
            case ResultGap.STREAMING ->
                "It is a batch of a stream, which reads each input once. Only batch queries are compared.";
            case ResultGap.NOT_TAPPED ->
                "Its rows did not pass the check, as with a bare scan, a limit without an order, toLocalIterator, an empty"
                        + " result or a plugin's own writer; or " + ListenerKeys.RESULTS_ENABLED.key + " is false."
                        + " Collect or write the whole result to have it compared.";
            case ResultGap.JAR_NOT_SHIPPED ->
                "Its executors may lack Embertap's jar, which digests written rows. Pass the jar with --jars, or under"
                        + " Spark Connect put it in spark.executor.extraClassPath.";
            case ResultGap.PARTIAL_RESULT ->
                "Not all of its rows were read, or an executor has another version of Embertap's jar. Read the whole"
                        + " result, with the same jar everywhere, to have it compared.";
            case ResultGap.OVER_BUDGET ->
                "It is too large to tell from other queries without delaying it. The limits are about 100,000 files,"
                        + " 500,000 parts of a plan, and 1 MiB in a UDF, so read fewer files or split the query.";
            case ResultGap.CHECK_FAILED ->
                "The check itself failed, and the query went on. The driver's log has the first such fault: please report"
                        + " it.";
            default ->
                "It has an operator or a type that the check does not know, or reads the _metadata column. Without that"
                        + " it would be compared.";
        };
    }
}
