package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.config.SettingException;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.LocalSpark;
import io.embertap.driver.config.Mistakes;
import io.embertap.driver.config.Part;
import io.embertap.driver.config.ProducerSettings;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.config.TextFile;
import io.embertap.install.Destination;
import io.embertap.install.Recipe;
import io.embertap.install.Request;
import io.embertap.page.SafeText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how Embertap is added to a job, which {@code conf}, {@code canary} and {@code run} share. */
final class SetupOptions {
    private static final String SERVERS = ListenerKeys.SERVERS.key;
    private static final String NO_SERVERS = "YOUR-KAFKA:9092";

    @Option(names = "--platform", paramLabel = "PLATFORM", description = "Where Spark runs (default onprem).")
    private String platformName = Platform.ONPREM.id();

    @Option(names = "--bootstrap-servers", paramLabel = "HOST:PORT", description = "Kafka, as drivers reach it.")
    private @Nullable String servers;

    @Option(names = "--jar", paramLabel = "PATH|URI", description = "The listener's jar, as the cluster reaches it.")
    private @Nullable String jar;

    @Option(names = "--cluster-name", paramLabel = "NAME", description = "What Embertap calls the cluster.")
    private @Nullable String cluster;

    @Option(names = "--plugin", description = "Adds the plugin: stacks of stuck tasks, thread deadlocks, GPU samples.")
    private boolean plugin;

    @Option(names = "--flame-graphs", description = "Adds the plugin, with flame graphs.")
    private boolean flames;

    @Option(names = "--checks", description = "Adds the checks of results and shuffles.")
    private boolean checks;

    @Option(names = "--rapids", description = "Keeps RAPIDS' plugin, and leaves the shuffle to it.")
    private boolean rapids;

    @Option(
            names = "--conf",
            paramLabel = "KEY=VALUE",
            description = "A Spark setting to include. A list, such as spark.jars, is appended to.")
    private Map<String, String> conf = new LinkedHashMap<>();

    @Option(
            names = "--defaults",
            paramLabel = "FILE",
            description = "A spark-defaults.conf whose lists must be kept (default: that of this machine's Spark).")
    private @Nullable Path defaultsFile;

    final List<String> notes = new ArrayList<>();

    Platform platform() {
        return ConfCommand.platform(platformName);
    }

    boolean namesJar() {
        return jar != null;
    }

    /** Acts as if the checks had been asked for, with these settings under the user's own. */
    void addChecks(Map<String, String> settings) {
        checks = true;
        settings.forEach(conf::putIfAbsent);
    }

    /** Notes go to stderr, so that the rest can be substituted into a command. */
    void print(String text, List<String> ownNotes) {
        System.out.writeBytes(text.getBytes(UTF_8));
        System.out.flush();
        Stream.concat(ownNotes.stream(), notes.stream())
                .forEach(note -> System.err.println("embertap: " + SafeText.line(note)));
    }

    /** For the platform's own way of submitting. */
    Recipe recipe(boolean byScript) {
        Platform platform = platform();
        boolean submittedHere = platform == Platform.ONPREM || platform == Platform.KUBERNETES;
        Map<String, String> defaults = defaults(submittedHere && !byScript ? System.getenv() : null);
        return recipe(platform, jar(platform), byScript, defaults);
    }

    /** For a submission from this machine, whose own settings hold anyway. Lists given here are added to the job's. */
    Recipe recipe(Map<String, String> jobs) {
        SparkSettings own = new SparkSettings(jobs);
        for (String list : List.of("spark.jars", Part.LISTENER.key, Part.PLUGIN.key, Part.EXTENSIONS.key)) {
            conf.computeIfPresent(list, (key, added) -> own.text(key) == null ? added : own.text(key) + "," + added);
        }
        return recipe(
                Platform.ONPREM,
                jar(platform() == Platform.KUBERNETES ? Platform.KUBERNETES : Platform.ONPREM),
                false,
                jobs);
    }

    private Recipe recipe(Platform platform, String jarAddress, boolean byScript, Map<String, String> defaults) {
        Recipe recipe = new Recipe(new Request(
                platform, jarAddress, byScript, plugin || flames, checks, rapids, given(platform, defaults), defaults));
        refuseMistakes(recipe, defaults);
        return recipe;
    }

    private String jar(Platform platform) {
        String defaultJar = Destination.of(platform).defaultJar();
        if (jar != null) {
            requirePlain("--jar", jar);
            if (jar.isBlank() || jar.contains(",")) {
                throw new SettingException("--jar must name one file. Give others with --conf spark.jars=");
            }
            return jar.matches("\\w+:/.*") ? jar : new File(jar).getAbsolutePath();
        } else if (defaultJar.contains("YOUR-")) {
            notes.add("Upload " + Installation.listenerJar() + ", and give its address with --jar.");
        }
        return defaultJar.isEmpty() ? Installation.listenerJar().toString() : defaultJar;
    }

    private Map<String, String> given(Platform platform, Map<String, String> defaults) {
        Map<String, String> given = new LinkedHashMap<>();
        String named = servers == null ? conf.get(SERVERS) : servers;
        String file = ListenerKeys.KAFKA_FILE.key;
        if (named != null) {
            SettingOptions.requireServers(named);
            given.put(SERVERS, named.replace(" ", ""));
        } else if (!conf.containsKey(file) && !defaults.containsKey(file) && !defaults.containsKey(SERVERS)) {
            given.put(SERVERS, platform == Platform.ONPREM ? ProducerSettings.DEFAULT_SERVERS : NO_SERVERS);
            if (platform != Platform.ONPREM) {
                notes.add("Give Kafka's address, as drivers reach it, with --bootstrap-servers.");
            }
        }
        if (cluster != null) {
            given.put(ListenerKeys.CLUSTER.key, cluster);
        }
        if (flames) {
            given.put(ListenerKeys.FLAME_ENABLED.key, "true");
        }
        conf.forEach(given::putIfAbsent);
        given.forEach((key, value) -> {
            if (!key.matches("spark\\.[\\w./-]+")) {
                throw new SettingException("--conf takes Spark's settings, not \"" + SafeText.line(key) + "\"");
            }
            requirePlain(key, value);
        });
        return given;
    }

    /** Without the variables by which to find Spark, only a file that is named counts. */
    Map<String, String> defaults(@Nullable Map<String, String> variables) {
        Path file = defaultsFile;
        try {
            file = file == null && variables != null
                    ? LocalSpark.defaults(variables).map(File::toPath).orElse(null)
                    : file;
            if (file == null) {
                return Map.of();
            }
            notes.add("The lists of " + file + " are kept.");
            return TextFile.properties(file);
        } catch (IOException e) {
            throw new SettingException(
                    "cannot read " + Objects.toString(file, "spark-defaults.conf") + ": " + e.getMessage());
        }
    }

    /** A mistake that the defaults have anyway is not this command's to refuse. */
    private static void refuseMistakes(Recipe recipe, Map<String, String> defaults) {
        Map<String, String> all = new HashMap<>(defaults);
        all.putAll(recipe.settings);
        List<String> mistakes = Mistakes.in(new ListenerSettings(all));
        mistakes.removeAll(Mistakes.in(new ListenerSettings(defaults)));
        if (!mistakes.isEmpty()) {
            throw new SettingException(SafeText.line(String.join(" ", mistakes)));
        }
    }

    private static void requirePlain(String name, String value) {
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw new SettingException(name + " must be on one line, with no control character");
        }
    }
}
