package io.embertap.system;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.embertap.harness.ExampleJob;
import io.embertap.harness.SparkRuntime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Has the JVM archive the classes that a Spark loads, which halves the start of each later job. */
final class ClassArchive {
    private static final String TRAINING = """
            CREATE TABLE numbers USING parquet AS SELECT id, id % 3 AS kind, string(id) AS name FROM range(100);
            SELECT kind, sum(a.id), rank() OVER (ORDER BY kind) FROM numbers a JOIN numbers b USING (kind) GROUP BY kind;
            """;

    private static final Set<SparkRuntime> READY = new HashSet<>();

    private ClassArchive() {}

    static synchronized SparkRuntime prepare(SparkRuntime spark, Bench bench) {
        if (READY.add(spark)) {
            try (FileChannel lock = FileChannel.open(spark.home().resolve("classes.lock"), CREATE, WRITE)) {
                // The other fork waits here until the channel closes.
                lock.lock();
                if (!fits(spark, bench)) {
                    write(spark, bench);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        return spark;
    }

    /** An archive belongs to one JDK and one set of jars. */
    private static boolean fits(SparkRuntime spark, Bench bench) throws IOException, InterruptedException {
        ProcessBuilder trial = spark.java(bench.directory, List.of("-Xshare:on"), "-version", List.of());
        return Files.exists(spark.classArchive())
                && bench.children.start("archive", trial).process().waitFor() == 0;
    }

    private static void write(SparkRuntime spark, Bench bench) throws IOException, InterruptedException {
        Files.deleteIfExists(spark.classArchive());
        Path directory = Files.createTempDirectory(bench.directory, "training");
        ProcessBuilder job = new ExampleJob(bench.project, "RunQueries", "training", "")
                .set("spark.extraListeners", "")
                .arguments(Files.writeString(directory.resolve("training.sql"), TRAINING)
                        .toString())
                .submit(spark, directory);
        job.command().add(1, "-XX:ArchiveClassesAtExit=" + spark.classArchive());
        bench.children.start("training", job).finish(Bench.JOB_LIMIT);
    }
}
