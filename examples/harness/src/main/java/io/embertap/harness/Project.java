package io.embertap.harness;

import io.embertap.startup.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that a build of the project leaves. */
public record Project(Path root) {
    /** The project that the launcher belongs to. */
    public static Project located() {
        String home = System.getProperty("embertap.home");
        if (home == null) {
            throw new SetupException("the demo needs the project's files: start it with bin/embertap demo");
        }
        return new Project(Path.of(home).toAbsolutePath().normalize());
    }

    public Path listenerJar() {
        return built("listener/target/embertap-listener.jar");
    }

    public Path examplesJar() {
        return built("examples/jobs/target/embertap-examples.jar");
    }

    public SparkRuntime spark3() {
        return new SparkRuntime(
                built("examples/spark-3.5/target/jars").resolve("..").normalize(), "2.12");
    }

    public SparkRuntime spark4() {
        return new SparkRuntime(
                built("examples/spark-4/target/jars").resolve("..").normalize(), "2.13");
    }

    private Path built(String path) {
        Path file = root.resolve(path);
        if (!Files.exists(file)) {
            throw new SetupException(file + " is missing. Build it with: mvn package -Dquick -DskipTests");
        }
        return file;
    }
}
