package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.TextFile;
import io.embertap.harness.Children;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scripts that {@code conf} prints, run by a real shell on directories that are laid out as each platform's. */
class InstallScriptIT {
    private static final String DEFAULTS = """
            # spark.extraListeners commented.Out
            spark.extraListeners=replaced.Earlier\r
            spark.extraListeners   first.Listener, \\
               second.Listener
            spark.pluginsOther no.Plugin
            spark.shuffle.manager : their.Manager""";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void aNodesListsAreAppendedToAndASecondRunChangesNothing() throws Exception {
        Path defaults = sparkHome();
        String odd = "it's \"$(touch pwned)\" \\ é";
        String script =
                script(bench.project.listenerJar(), "--install-script", "--plugin", "--checks", "--cluster-name", odd);

        assertThat(run(script).finish(Bench.JOB_LIMIT)).contains("installed");
        String once = Files.readString(defaults);
        run(script).finish(Bench.JOB_LIMIT);

        assertThat(Files.readString(defaults)).isEqualTo(once).startsWith(DEFAULTS);
        assertThat(TextFile.properties(once))
                .containsEntry("spark.extraListeners", "first.Listener, second.Listener,io.embertap.EmbertapListener")
                .containsEntry("spark.plugins", "io.embertap.EmbertapPlugin")
                .containsEntry("spark.shuffle.manager", "their.Manager")
                .containsEntry("spark.embertap.cluster", odd);
        assertThat(bench.directory.resolve("spark/jars/embertap-listener.jar"))
                .hasSameBinaryContentAs(bench.project.listenerJar());
        assertThat(bench.children
                        .start("doctor", bench.listenerJar("doctor", defaults.toString()))
                        .finish(Bench.JOB_LIMIT))
                .contains("ok    settings", "ok    round trip");

        String unclosed = once.replace("# Embertap ends.", "spark.later kept");
        Files.writeString(defaults, unclosed);
        assertThat(run(script).process().waitFor()).isEqualTo(1);
        assertThat(defaults).hasContent(unclosed);
    }

    @Test
    void theShuffleManagerIsLeftOutBesideAnOldShuffleService() throws Exception {
        Path defaults = Files.writeString(sparkHome(), "spark.shuffle.useOldFetchProtocol true\n");

        run(script(bench.project.listenerJar(), "--install-script", "--checks")).finish(Bench.JOB_LIMIT);

        assertThat(Files.readString(defaults)).contains("EmbertapExtensions").doesNotContain("EmbertapShuffleManager");
        assertThat(script(bench.project.listenerJar(), "--checks", "--defaults", defaults.toString()))
                .contains("EmbertapExtensions")
                .doesNotContain("EmbertapShuffleManager");
    }

    @Test
    void nothingIsSwitchedOnUntilYarnsArchiveHoldsTheJar() throws Exception {
        Path zip = bench.directory.resolve("spark.zip");
        String before = "spark.yarn.jars ignored.jar\nspark.yarn.archive file://" + zip + "\n";
        Path defaults = Files.writeString(sparkHome(), before);
        String script = script(bench.project.listenerJar(), "--install-script");

        zip(zip, "spark-core.jar");
        Children.Child refused = run(script);
        assertThat(Bench.exitCode(refused)).isEqualTo(1);
        assertThat(refused.log()).contains("NOT INSTALLED", zip.toString());
        assertThat(defaults).hasContent(before);

        zip(zip, "embertap-listener.jar");
        run(script).finish(Bench.JOB_LIMIT);
        assertThat(TextFile.properties(defaults))
                .containsEntry("spark.extraListeners", "io.embertap.EmbertapListener")
                .containsEntry("spark.yarn.jars", "ignored.jar");
    }

    @Test
    void aJarThatIsMissingCutOffOrDamagedSwitchesNothingOn() throws Exception {
        Path defaults = sparkHome();
        byte[] whole = Files.readAllBytes(bench.project.listenerJar());
        Path cut = Files.write(bench.directory.resolve("cut.jar"), Arrays.copyOf(whole, whole.length / 2));
        Arrays.fill(whole, whole.length / 2, whole.length / 2 + 500, (byte) 7);
        Path damaged = Files.write(bench.directory.resolve("damaged.jar"), whole);

        for (Path jar : List.of(bench.directory.resolve("absent.jar"), cut, damaged)) {
            Children.Child install = run(script(jar, "--install-script"));
            assertThat(install.process().waitFor()).isEqualTo(1);
            assertThat(install.log()).contains("NOT INSTALLED");
        }
        // An init script that failed would take its cluster with it.
        Children.Child dataproc = run(script(cut, "--install-script", "--platform", "dataproc"));
        dataproc.finish(Bench.JOB_LIMIT);
        assertThat(dataproc.log()).contains("NOT INSTALLED");
        // But a machine whose executors could not start must not join.
        assertThat(run(script(cut, "--install-script", "--platform", "dataproc", "--plugin"))
                        .process()
                        .waitFor())
                .isEqualTo(1);

        assertThat(Files.readString(defaults)).isEqualTo(DEFAULTS);
        assertThat(bench.directory.resolve("spark/jars")).isEmptyDirectory();
    }

    @Test
    void databricksKeepsItsOwnListener() throws Exception {
        Path conf = Files.createDirectories(bench.directory.resolve("databricks/driver/conf"));
        Path jars = Files.createDirectories(bench.directory.resolve("databricks/jars"));

        run(script(bench.directory.resolve("absent.jar"), "--platform", "databricks"))
                .finish(Bench.JOB_LIMIT);
        assertThat(conf).isEmptyDirectory();

        run(script(
                        bench.project.listenerJar(),
                        "--platform",
                        "databricks-azure",
                        "--conf",
                        "spark.extraListeners=my.Own"))
                .finish(Bench.JOB_LIMIT);
        assertThat(jars.resolve("embertap-listener.jar")).hasSameBinaryContentAs(bench.project.listenerJar());
        assertThat(Files.readString(conf.resolve("00-embertap.conf"))).isEqualTo("""
                [driver] {
                  "spark.extraListeners" = "my.Own,com.databricks.backend.daemon.driver.DBCEventLoggingListener,io.embertap.EmbertapListener"
                  "spark.embertap.kafka.bootstrap.servers" = "%s"
                }
                """.formatted(bench.service().kafka));
    }

    private static void zip(Path file, String entry) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            zip.putNextEntry(new ZipEntry(entry));
        }
    }

    private Path sparkHome() throws IOException {
        Files.createDirectories(bench.directory.resolve("spark/jars"));
        return Files.writeString(
                Files.createDirectories(bench.directory.resolve("spark/conf")).resolve("spark-defaults.conf"),
                DEFAULTS);
    }

    private String script(Path jar, String... options) throws Exception {
        ProcessBuilder conf =
                RunningService.command("conf", "--jar", jar.toString(), "--bootstrap-servers", bench.service().kafka);
        conf.command().addAll(List.of(options));
        conf.environment().put("LC_ALL", "C.UTF-8");
        return bench.children
                .start("conf", conf)
                .finish(Bench.JOB_LIMIT)
                .replace("/usr/lib/spark", bench.directory + "/spark")
                .replace("/databricks/", bench.directory + "/databricks/")
                .replace("/mnt/", bench.directory + "/mnt/");
    }

    private Children.Child run(String script) throws IOException {
        Path file = Files.writeString(bench.directory.resolve("install.sh"), script);
        ProcessBuilder shell = new ProcessBuilder("bash", file.toString()).directory(bench.directory.toFile());
        shell.environment().remove("SPARK_CONF_DIR");
        shell.environment().putAll(Map.of("SPARK_HOME", bench.directory + "/spark", "DB_IS_DRIVER", "TRUE"));
        return bench.children.start("install", shell);
    }
}
