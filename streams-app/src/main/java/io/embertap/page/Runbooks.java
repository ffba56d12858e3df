package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jspecify.annotations.Nullable;

/** The pages of {@code docs/runbooks}, so that an alert has one to link to wherever the service runs. */
public final class Runbooks {
    private static final List<Extension> EXTENSIONS = List.of(TablesExtension.create());
    private static final Parser MARKDOWN =
            Parser.builder().extensions(EXTENSIONS).build();
    private static final HtmlRenderer HTML =
            HtmlRenderer.builder().extensions(EXTENSIONS).escapeHtml(true).build();

    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\$(?:URL|ID)\\b|\\b(?:APP_ID|NAMESPACE|DRIVER_POD|EXECUTOR_ID|QUEUE)\\b");

    public record Runbook(String title, String html) {}

    private Runbooks() {}

    /** Its commands get the values that are known, by their placeholders. */
    public static Optional<Runbook> named(String file, Map<String, String> values) {
        return source(file)
                .map(text -> PLACEHOLDER
                        .matcher(text)
                        .replaceAll(name -> Matcher.quoteReplacement(values.getOrDefault(name.group(), name.group()))))
                .map(text -> new Runbook(
                        text.substring("# ".length(), text.indexOf('\n')), HTML.render(MARKDOWN.parse(text))));
    }

    /** Of several apps, it takes the one to stop. A value that a shell or Markdown would read as more than a word is left out. */
    public static Map<String, String> values(String url, Fleet fleet, @Nullable Finding finding) {
        Map<String, String> values = new HashMap<>();
        if (finding != null) {
            String appId = Stream.concat(
                            requireNonNullElse(finding.victims(), List.<String>of()).stream(),
                            finding.appIds().stream())
                    .findFirst()
                    .orElse("");
            Optional<AppSummary> app = fleet.appsOf(finding).stream()
                    .filter(run -> run.appId().equals(appId))
                    .findFirst();
            Map<String, String> labels = app.map(AppSummary::labels).orElse(finding.labels());
            values.put("$ID", finding.id());
            values.put("APP_ID", appId);
            values.put("NAMESPACE", labels.getOrDefault("namespace", ""));
            values.put("QUEUE", labels.getOrDefault("queue", ""));
            values.put("DRIVER_POD", app.map(AppSummary::driverId).orElse(""));
            values.put(
                    "EXECUTOR_ID",
                    Json.object(finding.evidence()).findPath("executorId").asText());
            values.values().removeIf(value -> !value.matches("\\w[\\w.-]*"));
        }
        values.put("$URL", url);
        return values;
    }

    public static boolean covers(String findingType) {
        return source(findingType + ".md").isPresent();
    }

    private static Optional<String> source(String file) {
        return file.matches("[a-z_]+\\.md") ? Resources.text("runbooks/" + file) : Optional.empty();
    }
}
