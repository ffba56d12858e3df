package io.embertap;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.config.ServiceKeys;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern LINK = Pattern.compile("]\\(([^)#:\\s]*)(?:#([^)]+))?\\)");

    @Test
    void theSettingsPageIsMadeFromTheDeclarations() throws IOException {
        Path page = ROOT.resolve("docs/reference/settings.md");
        String fresh = Files.readString(page);
        for (Map.Entry<String, Setting.Group> group : Map.of(
                        "listener", ListenerKeys.ALL, "service", ServiceKeys.ALL, "analysis", AnalysisSettings.ALL)
                .entrySet()) {
            String start = "<!-- " + group.getKey() + " -->\n";
            assertThat(fresh).contains(start);
            fresh = fresh.replaceFirst(
                    "(?s)" + start + ".*?(?=<!-- end -->)", Matcher.quoteReplacement(start + table(group.getValue())));
        }
        Path made = Files.writeString(Path.of("target/settings.md"), fresh);

        assertThat(page).as("to update it, copy %s", made.toAbsolutePath()).hasContent(fresh);
    }

    @Test
    void everyDefaultIsAValueOfItsType() {
        assertThat(Stream.of(ListenerKeys.ALL, ServiceKeys.ALL, AnalysisSettings.ALL)
                        .flatMap(group -> group.members().stream()))
                .filteredOn(setting -> !setting.fallback.isEmpty())
                .isNotEmpty()
                .allSatisfy(setting -> assertThat(setting.type.parse(setting.fallback))
                        .as(setting.key)
                        .isPresent());
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    if (!Files.exists(target)
                            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                        broken.add(page + ": " + link.group());
                    }
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }

    private static String table(Setting.Group group) {
        return group.members().stream()
                .map(setting -> "| `" + setting.key.substring(group.prefix.length()) + "` | "
                        + (setting.fallback.isEmpty() ? "" : "`" + setting.fallback + "` ") + "| " + setting.meaning
                        + " | "
                        + setting.type.expected.replaceFirst(", (such as|in which) .*| such as .*", "") + " |\n")
                .collect(Collectors.joining(
                        "", "\n| Setting | Default | Meaning | Must be |\n|---|---|---|---|\n", "\n"));
    }
}
