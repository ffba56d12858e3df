package io.embertap.launch;

import io.embertap.config.SettingException;
import io.embertap.driver.config.TextFile;
import io.embertap.page.SafeText;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A command line of spark-submit or one of its kin, read as Spark reads it. */
public final class Submission {
    private static final Set<String> PROGRAMS =
            Set.of("spark-submit", "spark3-submit", "spark-sql", "spark-shell", "pyspark");
    private static final Set<String> SWITCHES = Set.of(
            "--help", "-h", "--verbose", "-v", "--version", "--supervise", "--load-spark-defaults", "--usage-error");

    /** These win over a {@code --conf} of the same setting. */
    private static final Map<String, String> FLAGS = Map.of(
            "--jars", "spark.jars",
            "--master", "spark.master",
            "--deploy-mode", "spark.submit.deployMode",
            "--name", "spark.app.name",
            "--queue", "spark.yarn.queue",
            "--driver-memory", "spark.driver.memory",
            "--executor-memory", "spark.executor.memory",
            "--executor-cores", "spark.executor.cores",
            "--total-executor-cores", "spark.cores.max",
            "--num-executors", "spark.executor.instances");

    private final List<String> command;
    private final Map<String, String> conf = new HashMap<>();
    private final Map<String, String> options = new HashMap<>();
    private final List<String> extraFiles = new ArrayList<>();

    /** Where Spark's own options end. */
    private final int end;

    public Submission(List<String> command) {
        this.command = command;
        if (!PROGRAMS.contains(program())) {
            throw new SettingException("run takes spark-submit, spark-sql, spark-shell or pyspark after --, not \""
                    + SafeText.line(command.get(0), 80) + "\"");
        }
        boolean submit = program().endsWith("-submit");
        int at = 1;
        // The shells take Spark's options anywhere among their own.
        while (at < command.size() && (!submit || command.get(at).startsWith("-"))) {
            String word = command.get(at++);
            String[] pair = word.startsWith("--") ? word.split("=", 2) : new String[] {word};
            boolean takesValue = submit
                    ? !SWITCHES.contains(word)
                    : word.matches("--.*|-[cdefi]") && !SWITCHES.contains(word) && !word.equals("--silent");
            note(pair[0], pair.length == 2 ? pair[1] : takesValue && at < command.size() ? command.get(at++) : "");
        }
        end = at;
    }

    /** Whether it only asks something of Spark, and starts no app. */
    public boolean startsNoApp() {
        return Stream.of("--help", "-h", "--version", "--kill", "--status").anyMatch(options::containsKey);
    }

    /** The variables by which this command's Spark is found. */
    public Map<String, String> variables(Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>(environment);
        String directory = new File(command.get(0)).getParent();
        if (directory != null) {
            variables.put("PATH", directory);
        }
        return variables;
    }

    /** Its settings, in Spark's order of precedence. A properties file takes the place of the defaults. */
    public Map<String, String> settings(Supplier<Map<String, String>> defaults) {
        String file = options.get("--properties-file");
        Map<String, String> settings =
                new HashMap<>(file == null || options.containsKey("--load-spark-defaults") ? defaults.get() : Map.of());
        Stream.concat(Stream.ofNullable(file), extraFiles.stream()).forEach(name -> {
            try {
                settings.putAll(TextFile.properties(Path.of(name)));
            } catch (IOException | InvalidPathException e) {
                throw new SettingException("cannot read " + name + ": " + e.getMessage());
            }
        });
        settings.putAll(conf);
        FLAGS.forEach(
                (flag, key) -> Optional.ofNullable(options.get(flag)).ifPresent(value -> settings.put(key, value)));
        return settings;
    }

    /** What Spark calls an app that gives itself no name. */
    public String defaultName() {
        return options.getOrDefault(
                "--class",
                end < command.size()
                        ? new File(command.get(end)).getName()
                        : new File(options.getOrDefault("-f", program())).getName());
    }

    /** Spark keeps the last value of each option, so these go after the job's own and before its program. */
    public List<String> with(Map<String, String> settings) {
        List<String> words = new ArrayList<>(command.subList(0, end));
        settings.forEach((key, value) -> words.addAll(FLAGS.entrySet().stream()
                .filter(flag ->
                        flag.getValue().equals(key) && (key.equals("spark.jars") || options.containsKey(flag.getKey())))
                .map(flag -> List.of(flag.getKey(), value))
                .findFirst()
                .orElse(List.of("--conf", key + "=" + value))));
        words.addAll(command.subList(end, command.size()));
        return words;
    }

    private String program() {
        return new File(command.get(0)).getName();
    }

    private void note(String option, String value) {
        String[] setting = value.split("=", 2);
        if ((option.equals("--conf") || option.equals("-c")) && setting.length == 2) {
            conf.put(setting[0], setting[1]);
        } else if (option.equals("--extra-properties-file")) {
            extraFiles.add(value);
        } else {
            options.put(option, value);
        }
    }
}
