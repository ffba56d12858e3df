package io.embertap.driver.doctor;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.Part;
import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.Strings;
import java.io.File;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what keeps Spark from loading Embertap. A running listener cannot warn of these, since it would not run. */
final class InstallChecks {
    private static final String DRIVER_PATH = "spark.driver.extraClassPath";
    private static final String EXECUTOR_PATH = "spark.executor.extraClassPath";
    private static final List<String> SHIPPING =
            Arrays.asList("spark.jars", "spark.jars.packages", "spark.yarn.dist.jars", "spark.repl.local.jars");
    private static final int MAX_SHOWN = 200;

    private final SparkSetup setup;
    private final SparkSettings spark;
    private final List<String> found = new ArrayList<>();

    private InstallChecks(SparkSetup setup) {
        this.setup = setup;
        spark = new SparkSettings(setup.settings);
    }

    static List<String> faultsOf(SparkSetup setup) {
        InstallChecks checks = new InstallChecks(setup);
        checks.found.addAll(setup.oddities);
        checks.classes();
        checks.jar();
        return checks.found;
    }

    private void classes() {
        for (Part part : Part.values()) {
            for (String name : spark.list(part.key)) {
                if (isOurs(name) && !name.equals(part.className)) {
                    found.add("Spark cannot use " + Strings.clip(name, MAX_SHOWN) + " in " + part.key
                            + ". The class for that setting is " + part.className + ", with no quotes around it.");
                }
            }
        }
        if (spark.list(Part.LISTENER.key).stream().noneMatch(InstallChecks::isOurs)) {
            found.add("The listener is not switched on, and no other part works without it. "
                    + Part.LISTENER.howToSwitchOn() + ".");
        }
        if (!spark.get(ListenerKeys.ENABLED)) {
            found.add(ListenerKeys.ENABLED.key + " is false, which turns every part off. Remove it.");
        }
    }

    private void jar() {
        // A log's class path is the driver's, with whatever was added for the driver alone.
        boolean installed = setup.classPath.stream()
                .anyMatch(entry -> isTheJar(entry) && !(setup.fromLog && isOnDriverPath(entry)));
        boolean shipped = SHIPPING.stream().anyMatch(this::namesTheJar)
                || setup.shipped.stream().anyMatch(this::isTheJar);
        // An app that got as far as writing its log has loaded its listeners.
        boolean loaded = setup.fromLog && Part.LISTENER.isNamedIn(spark);
        if (!installed && !shipped && !loaded && !namesTheJar(DRIVER_PATH)) {
            found.add("Nothing puts embertap-listener.jar on the driver's class path, and without it Spark fails every"
                    + " app that names the listener. Add it to spark.jars, or copy it into Spark's jars directory."
                    + (setup.sparkVersion == null ? " If it is there already, set SPARK_HOME." : ""));
            return;
        }
        boolean local = spark.textOr("spark.master", "").matches("local(\\[.*)?");
        boolean onExecutorsAtStart = local
                || installed
                || namesTheJar(EXECUTOR_PATH)
                || spark.textOr(EXECUTOR_PATH, "").endsWith("(redacted)");
        boolean fetchesTooLate = setup.sparkVersion == null || setup.sparkVersion.startsWith("3.");
        if (Part.SHUFFLE_MANAGER.isNamedIn(spark) && !onExecutorsAtStart && (fetchesTooLate || !shipped)) {
            found.add("Executors make the shuffle manager before they fetch spark.jars, up to Spark 3.5, and would die"
                    + " without it. Put the jar on each machine, and add it to " + EXECUTOR_PATH + ".");
        } else if (Part.PLUGIN.isNamedIn(spark) && !onExecutorsAtStart && !shipped) {
            found.add("Executors lack the jar, and would die loading the plugin. Add it to spark.jars.");
        }
        if (!setup.fromLog) {
            Stream.of("spark.jars", DRIVER_PATH).forEach(key -> checkFiles(key + " names ", entries(key)));
            checkFiles("Spark has ", setup.classPath);
        }
    }

    private void checkFiles(String origin, List<String> entries) {
        for (String entry : entries) {
            if (isOurs(fileOf(entry).getName()) && entry.matches("(file:)?/[^*]*\\.jar")) {
                String fault = ListenerJar.faultOf(fileOf(entry));
                if (fault != null) {
                    found.add(origin + Strings.clip(entry, MAX_SHOWN) + ", but " + fault
                            + ". Copy embertap-listener.jar there.");
                }
            }
        }
    }

    private boolean isOnDriverPath(String logged) {
        File jar = new File(logged);
        return entries(DRIVER_PATH).stream()
                .map(File::new)
                .anyMatch(named -> named.getName().equals("*")
                        ? Objects.equals(named.getParent(), jar.getParent())
                        : named.getName().equals(jar.getName()));
    }

    private boolean namesTheJar(String key) {
        return entries(key).stream().anyMatch(this::isTheJar);
    }

    private List<String> entries(String key) {
        return key.endsWith("ClassPath")
                ? Stream.of(spark.textOr(key, "").split(File.pathSeparator, -1))
                        .map(String::trim)
                        .collect(Collectors.toList())
                : spark.list(key);
    }

    private boolean isTheJar(String entry) {
        File file = fileOf(entry);
        if (file.getName().contains("*")) {
            File directory = file.getParentFile();
            String[] names = setup.fromLog || directory == null ? null : directory.list();
            return isOurs(entry) || (names != null && Stream.of(names).anyMatch(InstallChecks::isOurs));
        }
        return isOurs(file.getName());
    }

    private static File fileOf(String entry) {
        try {
            return entry.startsWith("file:") ? new File(URI.create(entry)) : new File(entry);
        } catch (IllegalArgumentException notEscaped) {
            return new File(entry.replaceFirst("^file:", ""));
        }
    }

    private static boolean isOurs(String name) {
        return name.toLowerCase(Locale.ROOT).contains("embertap");
    }
}
