package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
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

    private static final Pattern FIELD =
            Pattern.compile("\\{(appId|runId|attempt|name|workload|cluster|startTime|endTime|labels\\.[^{}\\s]+)}");
    private static final Pattern LIKE_A_FIELD = Pattern.compile("\\{[\\w.-]+}");

    public record Link(String title, String url) {}

    /** Other braces stay, since log tools put JSON in their addresses. */
    public static boolean isValid(String url) {
        return url.matches("https?://.+")
                && !LIKE_A_FIELD.matcher(FIELD.matcher(url).replaceAll("")).find();
    }

    /** A link that needs a value which the app lacks is left out. */
    static List<Link> of(List<LinkTemplate> templates, JsonNode app) {
        return templates.stream()
                .filter(template -> template.cluster == null
                        || template.cluster.equals(app.path("cluster").asText()))
                .filter(template -> FIELD.matcher(template.url)
                        .results()
                        .noneMatch(field -> value(app, field.group(1)).isEmpty()))
                .map(template -> new Link(
                        template.title,
                        FIELD.matcher(template.url).replaceAll(field -> PageFormat.inUrl(value(app, field.group(1))))))
                .toList();
    }

    private static String value(JsonNode app, String field) {
        if (field.startsWith("labels.")) {
            return app.path("labels").path(field.substring("labels.".length())).asText();
        }
        return app.path(field.equals("endTime") && !app.has(field) ? "heardAt" : field)
                .asText();
    }
}
