package io.embertap.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.cluster.WatchedCluster;
import io.embertap.cost.Prices;
import io.embertap.page.LinkTemplate;
import io.embertap.topology.Topics;
import io.embertap.tuning.loop.Bounds;
import io.embertap.web.Login;
import io.embertap.web.WebSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceSettingsTest {
    @TempDir
    Path directory;

    @Test
    void defaults() {
        assertThat(ServiceSettings.from(new RawSettings(), false))
                .usingRecursiveComparison()
                .isEqualTo(new ServiceSettings(
                        Map.of(),
                        9092,
                        Path.of(System.getenv("HOME"), ".embertap"),
                        null,
                        new WebSettings("127.0.0.1", 8470, null, null, null, Login.NONE, false, List.of()),
                        new Topics("embertap"),
                        2,
                        null,
                        new AnalysisSettings(
                                120_000,
                                120_000,
                                3_600_000,
                                259_200_000,
                                604_800_000,
                                2_592_000_000L,
                                3_024_000_000L,
                                1e-9,
                                new Bounds(Bounds.properties("all"), 1L << 30, 32L << 30, 1000, 20_000, 4)),
                        50_000,
                        2000,
                        16 << 20,
                        300_000,
                        new Prices("USD", null, Map.of()),
                        Map.of()));
    }

    @Test
    void everyKeySet() throws IOException {
        Path file = Files.writeString(directory.resolve("all.properties"), """
                kafka.bootstrap.servers=a:1,b:2
                kafka.producer.linger.ms=9
                kafka.vault.role=monitor
                broker.port=1
                data.dir=data
                http.host=0.0.0.0
                http.port=2
                http.advertised.host=replica-0
                http.public.url=https://example.com/spark/
                http.runbooks.url=https://example.com/docs
                http.user=ops
                http.password=open sesame
                http.token=abc
                links.spark.ui.url=https://example.com/history/{appId}
                links.spark.ui.title=Spark UI
                links.spark.ui.cluster=prod
                replica.id=embertap-0
                topic.prefix=blue
                topic.partitions=3
                topic.replicas=4
                stall.after=5s
                lost.after=6s
                wrong.result.duration=7s
                failed.run.duration=7500ms
                retention.runs=8s
                retention.findings=9s
                retention.results=10s
                result.tolerance=1e-6
                tuning.properties=spark.executor.memory, spark.task.cpus
                tuning.heap.min=2g
                tuning.memory.max=8g
                tuning.executors.max=50
                tuning.partitions.max=900
                tuning.factor=2
                list.max=77
                metrics.max.apps=10
                metrics.max.size=2m
                metrics.linger=11s
                prices.core.hour=0.04
                prices.gib.hour=.005
                prices.gpu.hour=2
                prices.currency=€
                prices.eu.west.core.hour=0.05
                prices.prod.gib.hour=0
                prices.prod.gpu.hour=3
                clusters.eu.west.standalone.url=a:8080, https://b/spark
                clusters.prod.kubernetes.kubeconfig=pom.xml
                clusters.prod.kubernetes.context=reader
                """);

        assertThat(ServiceSettings.from(new RawSettings().file(file), false))
                .usingRecursiveComparison()
                .isEqualTo(new ServiceSettings(
                        Map.of("bootstrap.servers", "a:1,b:2", "producer.linger.ms", "9", "vault.role", "monitor"),
                        1,
                        Path.of("data"),
                        "embertap-0",
                        new WebSettings(
                                "0.0.0.0",
                                2,
                                "replica-0",
                                "https://example.com/spark",
                                "https://example.com/docs",
                                new Login("ops", "open sesame", "abc"),
                                false,
                                List.of(new LinkTemplate("Spark UI", "https://example.com/history/{appId}", "prod"))),
                        new Topics("blue"),
                        3,
                        4,
                        new AnalysisSettings(
                                5000,
                                6000,
                                7000,
                                7500,
                                8000,
                                9000,
                                10_000,
                                1e-6,
                                new Bounds(
                                        Set.of("spark.executor.memory", "spark.task.cpus"),
                                        2L << 30,
                                        8L << 30,
                                        50,
                                        900,
                                        2)),
                        77,
                        10,
                        2 << 20,
                        11_000,
                        new Prices(
                                "€",
                                new Prices.Rates(0.04, 0.005, 2),
                                Map.of(
                                        "eu.west",
                                        new Prices.Rates(0.05, 0.005, 2),
                                        "prod",
                                        new Prices.Rates(0.04, 0, 3))),
                        Map.of(
                                "eu.west",
                                new WatchedCluster.Standalone(
                                        List.of(URI.create("http://a:8080"), URI.create("https://b/spark"))),
                                "prod",
                                new WatchedCluster.Kubernetes(Path.of("pom.xml"), "reader"))));
    }

    @Test
    void variablesBeatTheFileAndSetBeatsBoth() throws IOException {
        Path file = Files.writeString(directory.resolve("file"), "stall.after=1s\nlost.after=1s\nhttp.port=1");
        ServiceSettings settings = ServiceSettings.from(
                new RawSettings()
                        .file(file)
                        .environment(Map.of("EMBERTAP_STALL_AFTER", "2s", "EMBERTAP_LOST_AFTER", "2s"))
                        .set("stall.after", "3s", "--set"),
                false);

        assertThat(List.of(
                        settings.analysis().stallAfterMs(), settings.analysis().lostAfterMs(), (long)
                                settings.web().port()))
                .containsExactly(3000L, 2000L, 1L);
    }

    @Test
    void whatKubernetesSetsForAServiceIsNoSetting() {
        RawSettings raw = new RawSettings()
                .environment(Map.of(
                        "EMBERTAP_SERVICE_HOST",
                        "10.0.0.1",
                        "EMBERTAP_SERVICE_PORT_HTTP",
                        "8470",
                        "EMBERTAP_HTTP_PORT",
                        "tcp://10.0.0.1:80",
                        "EMBERTAP_PORT_8470_TCP_PROTO",
                        "tcp"));

        assertThat(ServiceSettings.from(raw, false).web().port()).isEqualTo(8470);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "stall.afer|1m|unknown setting \"stall.afer\" (from --set). Did you mean stall.after?",
                "bootstrap.servers|a:1|Did you mean kafka.bootstrap.servers?",
                "kafka.bootstrap.server|a:1|Did you mean kafka.bootstrap.servers?",
                "kafka.bootstrap.servers|a|must be HOST:PORT",
                "kafka.processing.guarantee|at_least_once|cannot be set",
                "stall.after|120|with its unit",
                "http.port|70000|a number from 0 to 65535",
                "clusters.prod.standalone.url|spark://a:7077|the master's web address",
                "clusters.prod.standalone.uri|a|Did you mean clusters.prod.standalone.url?",
                "clusters.prod.yarn.url|yarn://rm:8032|the ResourceManager's web address",
                "clusters.prod.yarn.principal|ada|must be set together",
                "clusters.prod.yarn.growth.wait|0s|clusters.prod.yarn.url must be set",
                "clusters.prod.kubernetes.kubeconfig|absent|a file that can be read",
                "topic.prefix|a b|letters, digits",
                "http.token|''|is empty",
                "http.password|' '|is empty",
                "http.token|'abc '|ends with a blank",
                "http.token.file|absent|does not exist",
                "http.login|off|must be none",
                "http.public.url|example.com|an address such as",
                "links.logs|https://example.com|Did you mean links.logs.url?",
                "links.logs.url|javascript:alert(1)|an http or https address",
                "links.logs.url|https://example.com/{app_id}|{appId}"
            })
    void aWrongSettingIsNamed(String key, String value, String message) {
        assertThatThrownBy(() -> ServiceSettings.from(new RawSettings().set(key, value, "--set"), false))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "windows-1252"})
    void aFileInAnotherEncodingIsRefusedWithTheCause(String encoding) throws IOException {
        String text = encoding.equals("UTF-16LE") ? "data.dir=data" : "data.dir=données";
        Path file = Files.writeString(directory.resolve("saved"), text, Charset.forName(encoding));

        assertThatThrownBy(() -> new RawSettings().file(file))
                .isInstanceOf(SettingException.class)
                .hasMessageContainingAll(file.toString(), "Save it as UTF-8");
    }

    @Test
    void aFileAsEditorsSaveIt() throws IOException {
        String text = "\uFEFFdata.dir = \"données\" \r\n# a comment\r\n\r\n  stall.after: 90\\\r\n  s\t";
        Path file = Files.writeString(directory.resolve("saved"), text);

        RawSettings raw = new RawSettings().file(file);

        assertThat(raw.asWritten("data.dir")).contains("données");
        assertThat(raw.asWritten("stall.after")).contains("90s");
    }

    @Test
    void aKafkaClientsOwnFileLiesBeneathTheOtherSettings() throws IOException {
        Path file = Files.writeString(
                directory.resolve("client.properties"), "bootstrap.servers=a:1\nacks=1\ngroup.id=mine\n");
        RawSettings raw =
                new RawSettings().set("kafka.file", file.toString(), "--set").set("kafka.acks", "all", "--set");

        assertThat(ServiceSettings.from(raw, false).kafka())
                .isEqualTo(Map.of("bootstrap.servers", "a:1", "acks", "all"));
    }

    @Test
    void secretsAreReadAsWritten() throws IOException {
        Path client = Files.writeString(directory.resolve("client"), "\uFEFFssl.key.password=a\u00A0b \r\nacks=1 \r\n");

        ServiceSettings settings = ServiceSettings.from(
                new RawSettings()
                        .set("kafka.file", client.toString(), "--set")
                        .set(
                                "http.token.file",
                                Files.writeString(directory.resolve("token"), "'abc'\n")
                                        .toString(),
                                "--set")
                        .environment(Map.of("EMBERTAP_HTTP_PASSWORD", "\"open\" ")),
                false);

        assertThat(settings.kafka()).isEqualTo(Map.of("ssl.key.password", "a\u00A0b ", "acks", "1"));
        assertThat(settings.web().login()).isEqualTo(new Login("embertap", "\"open\" ", "'abc'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abc", "abc\r\n\r\n", "abc \n", "\uFEFFabc\r\n"})
    void aTokenFileIsReadAsEditorsSaveIt(String content) throws IOException {
        Path file = Files.writeString(directory.resolve("token"), content);

        ServiceSettings settings =
                ServiceSettings.from(new RawSettings().set("http.token.file", file.toString(), "--set"), false);

        assertThat(settings.web().login().token()).isEqualTo("abc");
    }

    @Test
    void aHugeFileIsRefused() throws IOException {
        Path file = Files.write(directory.resolve("huge"), new byte[2 << 20]);

        assertThatThrownBy(() -> new RawSettings().file(file)).hasMessageContaining("larger than 1 MiB");
    }
}
