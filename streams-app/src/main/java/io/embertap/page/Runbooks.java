package io.embertap.page;

import java.util.List;
import java.util.Optional;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** The pages of {@code docs/runbooks}, so that an alert has one to link to wherever the service runs. */
public final class Runbooks {
    private static final List<Extension> EXTENSIONS = List.of(TablesExtension.create());
    private static final Parser MARKDOWN =
            Parser.builder().extensions(EXTENSIONS).build();
    private static final HtmlRenderer HTML =
            HtmlRenderer.builder().extensions(EXTENSIONS).escapeHtml(true).build();

    public record Runbook(String title, String html) {}

    private Runbooks() {}

    public static Optional<Runbook> named(String file) {
        return source(file)
                .map(text -> new Runbook(
                        text.substring("# ".length(), text.indexOf('\n')), HTML.render(MARKDOWN.parse(text))));
    }

    public static boolean covers(String findingType) {
        return source(findingType + ".md").isPresent();
    }

    private static Optional<String> source(String file) {
        return file.matches("[a-z_]+\\.md") ? Resources.text("runbooks/" + file) : Optional.empty();
    }
}
