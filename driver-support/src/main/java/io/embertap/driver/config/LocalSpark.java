package io.embertap.driver.config;

import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Finds the Spark that this machine's spark-submit belongs to. */
public final class LocalSpark {
    /** Where EMR and Dataproc have it, behind a wrapper script. */
    private static final File PACKAGED = new File("/usr/lib/spark");

    private LocalSpark() {}

    public static Optional<File> home(Map<String, String> variables) throws IOException {
        String named = variables.getOrDefault("SPARK_HOME", "");
        if (!named.isEmpty()) {
            return Optional.of(new File(named));
        }
        for (String directory : variables.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            File submit = new File(directory, "spark-submit");
            File home = new File(submit.getCanonicalFile().getParentFile(), "..").getCanonicalFile();
            if (submit.canExecute() && new File(home, "jars").isDirectory()) {
                return Optional.of(home);
            }
        }
        return Optional.of(PACKAGED).filter(File::isDirectory);
    }

    public static Optional<File> defaults(Map<String, String> variables) throws IOException {
        String named = variables.getOrDefault("SPARK_CONF_DIR", "");
        Optional<File> conf =
                named.isEmpty() ? home(variables).map(home -> new File(home, "conf")) : Optional.of(new File(named));
        return conf.map(directory -> new File(directory, "spark-defaults.conf")).filter(File::isFile);
    }
}
