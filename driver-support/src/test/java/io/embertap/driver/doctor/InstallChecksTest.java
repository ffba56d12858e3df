package io.embertap.driver.doctor;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.embertap.driver.config.Part;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstallChecksTest {
    private static final String LISTENER = "spark.extraListeners io.embertap.EmbertapListener\n";
    private static final String JAR = "spark.jars s3://bucket/embertap-listener.jar\n";
    private static final String MANAGER = "spark.shuffle.manager io.embertap.EmbertapShuffleManager\n";

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(
            strings = {
                JAR,
                "spark.jars=a.jar, local:///opt/embertap-listener.jar \r\n",
                "spark.jars.packages io.embertap:embertap-listener:0.1.0",
                JAR + MANAGER + "spark.executor.extraClassPath /opt/a.jar:/opt/embertap-listener.jar",
                JAR + MANAGER + "spark.master local[2]",
            })
    void aWholeSetUpPasses(String lines) throws IOException {
        assertThat(faults(LISTENER + lines)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spark.jars other.jar|Nothing puts embertap-listener.jar",
                "spark.jars /absent/embertap-listener.jar|no such file",
                "spark.extraListeners their.Listener|set twice",
                "spark.plugins io.embertap.EmbertapListener|The class for that setting is io.embertap.EmbertapPlugin",
                "spark.sql.extensions \"io.embertap.EmbertapExtensions\"|no quotes",
                "spark.shuffle.manager io.embertap.EmbertapShuffleManager|spark.executor.extraClassPath",
                "spark.embertap.enabled false|turns every part off",
            })
    void aLaterLineBreaksIt(String line, String fault) throws IOException {
        assertThat(faults(LISTENER + JAR + line)).first().asString().contains(fault);
    }

    @Test
    void thePluginNeedsTheJarOnExecutorsToo() throws IOException {
        assertThat(faults(
                        LISTENER + "spark.plugins io.embertap.EmbertapPlugin\nspark.driver.extraClassPath /embertap/*"))
                .singleElement()
                .asString()
                .startsWith("Executors lack the jar");
    }

    @Test
    void sparksOwnDirectoryAndVersionCount() throws IOException {
        Files.createFile(Files.createDirectory(home.resolve("jars")).resolve("spark-core_2.13-4.1.2.jar"));
        assertThat(faults(LISTENER + JAR + MANAGER)).isEmpty();
        assertThat(faults(LISTENER)).hasSize(1);

        Path jar = Files.createFile(home.resolve("jars/embertap-listener.jar"));
        assertThat(faults(LISTENER + MANAGER)).singleElement().asString().contains("damaged");

        try (ZipOutputStream whole = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Part part : Part.values()) {
                whole.putNextEntry(new ZipEntry(part.className.replace('.', '/') + ".class"));
            }
        }
        assertThat(faults(LISTENER + MANAGER)).isEmpty();
    }

    @Test
    void aFileThatIsNoJarIsNamed() throws IOException {
        Path page = Files.writeString(home.resolve("embertap-listener.jar"), "<html>Access denied</html>");
        assertThat(faults(LISTENER + "spark.jars " + page.toUri()))
                .singleElement()
                .asString()
                .contains("damaged");
    }

    @Test
    void anEncodingThatSparkWouldMisreadIsNamed() throws IOException {
        for (byte[] saved : List.of(
                ("\uFEFF" + LISTENER + JAR).getBytes(UTF_8), (LISTENER.strip() + "\u00A0\n" + JAR).getBytes(UTF_8))) {
            assertThat(InstallChecks.faultsOf(read(saved)))
                    .first()
                    .asString()
                    .contains("Spark would misread spark.extraListeners");
        }
        assertThatThrownBy(() -> read((LISTENER + JAR).getBytes(UTF_16))).hasMessageContaining("Save it as UTF-8");
        assertThat(faults("\uFEFF# Spark drops only this comment.\n" + LISTENER + JAR))
                .isEmpty();
    }

    @Test
    void aLogShowsWhatTheDriverHad() throws IOException {
        String log = """
                {"Event":"SparkListenerLogStart","Spark Version":"3.5.1"}
                {"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{},"Classpath Entries":{"%s":"System Classpath"}}
                a damaged line
                """;
        assertThat(faults(log.formatted("/spark/jars/embertap-listener.jar")))
                .singleElement()
                .asString()
                .contains("not switched on");
        assertThat(faults(log.formatted("/spark/jars/other.jar"))).hasSize(2);
        assertThatThrownBy(() -> faults("{\"Event\":\"SparkListenerLogStart\"}"))
                .hasMessageContaining("lacks the app's settings");
        assertThatThrownBy(() -> read(new byte[] {0x28, -75, 0x2f, -3, 0, 1})).hasMessageContaining("unpack it");
    }

    @Test
    void aLogShowsWhetherExecutorsGotTheJarThoughItsSettingIsHidden() throws IOException {
        String log = """
                {"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{
                  "spark.extraListeners":"io.embertap.EmbertapListener", "spark.plugins":"io.embertap.EmbertapPlugin", %s},
                 "Classpath Entries":{"/opt/embertap-listener.jar":"%s"}}
                """;
        assertThat(faults(log.formatted("\"spark.jars\":\"*********(redacted)\"", "Added By User")))
                .isEmpty();
        assertThat(faults(log.formatted("\"spark.driver.extraClassPath\":\"/opt/*\"", "System Classpath")))
                .singleElement()
                .asString()
                .startsWith("Executors lack the jar");
    }

    private List<String> faults(String text) throws IOException {
        SparkSetup setup = read(text.getBytes(UTF_8));
        setup.installedIn(home.toFile());
        return InstallChecks.faultsOf(setup);
    }

    private static SparkSetup read(byte[] file) throws IOException {
        return SparkSetup.read(new ByteArrayInputStream(file));
    }
}
