package io.embertap.install;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.Platform;
import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.Part;
import io.embertap.driver.config.SparkSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Spark settings that a request comes to, whatever their format. */
public final class Recipe {
    static final String JARS = "spark.jars";

    static final String EXECUTOR_PATH = "spark.executor.extraClassPath";

    public final Map<String, String> settings = new LinkedHashMap<>();

    /** What the reader must know or do beside pasting. */
    public final List<String> notes = new ArrayList<>();

    final Request request;
    private final SparkSettings before;

    public Recipe(Request request) {
        this.request = request;
        Map<String, String> all = new HashMap<>(request.defaults());
        all.putAll(request.given());
        before = new SparkSettings(all);

        notes.add(
                request.script()
                        ? InstallScript.whereItGoes(request.platform())
                        : Destination.of(request.platform()).instruction());
        if (!request.script()) {
            append(JARS, asUri(request.jar()));
        }
        if (request.platform().isDatabricks()) {
            append(Part.LISTENER.key, Part.DATABRICKS_LISTENER);
        }
        append(Part.LISTENER.key, Part.LISTENER.className);
        if (request.plugin()) {
            if (request.rapids()) {
                append(Part.PLUGIN.key, RapidsPlugin.CLASS_NAME);
            }
            append(Part.PLUGIN.key, Part.PLUGIN.className);
        }
        if (request.checks()) {
            addChecks();
        }
        request.given().forEach(settings::putIfAbsent);
        if (!request.script() || request.platform().isDatabricks()) {
            notes.add("Spark keeps only the last value of a list. If the job or the platform sets jars, listeners,"
                    + " plugins or extensions, pass those here with --conf.");
        }
    }

    private void addChecks() {
        settings.put(
                Part.EXTENSIONS.key,
                Stream.concat(Stream.of(Part.EXTENSIONS.className), before.list(Part.EXTENSIONS.key).stream())
                        .distinct()
                        .collect(Collectors.joining(",")));
        boolean mayHook = request.platform().vendor == Platform.Vendor.APACHE || before.get(ListenerKeys.FORCE_CHECKS);
        if (!mayHook) {
            notes.add("The checks stay off on this platform's build of Spark, with which they are untested. Try them"
                    + " with `embertap canary`, and if it passes add --conf " + ListenerKeys.FORCE_CHECKS.key
                    + "=true.");
        } else if (request.rapids() || RapidsPlugin.isEnabled(before)) {
            notes.add("The shuffle is left to RAPIDS. The result check covers it.");
        } else if (request.platform().isDatabricks() || CheckStates.hasOtherManager(before)) {
            notes.add("The shuffle is left to the manager that is set already. The result check covers it.");
        } else if (before.flag(CheckStates.OLD_FETCH_PROTOCOL, false)) {
            notes.add("The shuffle check is left out, since " + CheckStates.OLD_FETCH_PROTOCOL
                    + " points to a shuffle service that refuses executors with any manager but Spark's.");
        } else if (request.script() || request.jar().equals(Destination.IN_IMAGE)) {
            settings.put(Part.SHUFFLE_MANAGER.key, Part.SHUFFLE_MANAGER.className);
        } else if (request.jar().matches("(file:|local:)?/.*")) {
            String path = jarPath();
            boolean shipped = !request.jar().startsWith("local:");
            checkShuffles(shipped ? List.of(jarName(), path) : List.of(path));
            if (!shipped || !onYarn()) {
                notes.add("Before Spark 4, every executor's machine must have the jar at " + path
                        + ", or its executors die on start." + (shipped ? " YARN needs no such copy." : ""));
            }
        } else if (onYarn()) {
            checkShuffles(List.of(jarName()));
        } else {
            notes.add("The shuffle check is left out, since executors need its jar before they fetch any."
                    + " On YARN they have it: say so with --conf spark.master=yarn.");
        }
    }

    private void checkShuffles(List<String> classPath) {
        settings.put(Part.SHUFFLE_MANAGER.key, Part.SHUFFLE_MANAGER.className);
        String own = before.textOr(EXECUTOR_PATH, "");
        Set<String> entries = new LinkedHashSet<>(own.isEmpty() ? List.of() : List.of(own.split(":", -1)));
        entries.addAll(classPath);
        settings.put(EXECUTOR_PATH, String.join(":", entries));
    }

    private boolean onYarn() {
        return request.platform() == Platform.EMR
                || request.platform() == Platform.DATAPROC
                || before.textOr("spark.master", "").equals("yarn");
    }

    private String jarPath() {
        return request.jar().startsWith("/")
                ? request.jar()
                : URI.create(request.jar().replace(" ", "%20")).getPath();
    }

    /** YARN links each of the job's jars into a container's directory before its JVM starts. Elsewhere this finds nothing. */
    private String jarName() {
        boolean renamed = !request.jar().startsWith("/") && request.jar().contains("#");
        return renamed ? request.jar().replaceFirst(".*#", "") : jarPath().replaceFirst(".*/", "");
    }

    private void append(String key, String item) {
        Set<String> items =
                new LinkedHashSet<>((settings.containsKey(key) ? new SparkSettings(settings) : before).list(key));
        // Of two listener jars, the first would win.
        items.removeIf(other -> key.equals(JARS) && other.matches("(.*/)?embertap-listener[^/]*\\.jar"));
        items.add(item);
        settings.put(key, String.join(",", items));
    }

    /** Escaped, a path with a space survives a shell's word splitting. */
    static String asUri(String jar) {
        return jar.startsWith("/") && !jar.matches("[\\w./@+-]*")
                ? Path.of(jar).toUri().toString().replace(",", "%2C")
                : jar;
    }
}
