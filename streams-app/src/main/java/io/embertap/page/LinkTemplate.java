package io.embertap.page;

import io.embertap.api.AppSummary;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An address of an app in another tool, such as Spark's UI.
 *
 * @param cluster the only cluster whose apps have it, or null for all
 */
public record LinkTemplate(
        String title, String url, @Nullable String cluster) {
    public static final String FORM =
            "an http or https address, in which these are filled in: {appId}, {runId}, {attempt}, {name},"
                    + " {workload}, {cluster}, {startTime}, {endTime} and {labels.NAME}";

    private static final String LABELS = "labels.";
    private static final Map<String, Function<AppSummary, @Nullable Object>> FIELDS = Map.of(
            "appId",
            AppSummary::appId,
            "runId",
            AppSummary::runId,
            "attempt",
            AppSummary::attempt,
            "name",
            AppSummary::name,
            "workload",
            AppSummary::workload,
            "cluster",
            AppSummary::cluster,
            "startTime",
            AppSummary::startTime,
            "endTime",
            app -> Objects.requireNonNullElse(app.endTime(), app.heardAt()));
    private static final Pattern FIELD =
            Pattern.compile("\\{(" + String.join("|", FIELDS.keySet()) + "|labels\\.[^{}\\s]+)}");
    private static final Pattern LIKE_A_FIELD = Pattern.compile("\\{[\\w.-]+}");

    public record Link(String title, String url) {}

    /** Other braces stay, since log tools put JSON in their addresses. */
    public static boolean isValid(String url) {
        return url.matches("https?://.+")
                && !LIKE_A_FIELD.matcher(FIELD.matcher(url).replaceAll("")).find();
    }

    /** A link that needs a value which the app lacks is left out. */
    static List<Link> of(List<LinkTemplate> templates, AppSummary app) {
        return templates.stream()
                .filter(template -> template.cluster == null || template.cluster.equals(app.cluster()))
                .filter(template -> FIELD.matcher(template.url)
                        .results()
                        .noneMatch(field -> value(app, field.group(1)).isEmpty()))
                .map(template -> new Link(
                        template.title,
                        FIELD.matcher(template.url).replaceAll(field -> PageFormat.inUrl(value(app, field.group(1))))))
                .toList();
    }

    private static String value(AppSummary app, String field) {
        return field.startsWith(LABELS)
                ? app.labels().getOrDefault(field.substring(LABELS.length()), "")
                : Objects.toString(Objects.requireNonNull(FIELDS.get(field)).apply(app), "");
    }
}
