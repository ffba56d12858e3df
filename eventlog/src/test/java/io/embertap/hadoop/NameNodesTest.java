package io.embertap.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only works addresses out: nothing here is contacted. */
class NameNodesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "hdfs, nn:8020, http://nn:9870",
        "hdfs, [::1]:9000, http://[::1]:9870",
        "webhdfs, nn, http://nn:9870",
        "webhdfs, nn:14000, http://nn:14000",
        "swebhdfs, nn, https://nn:9871"
    })
    void withoutSettingsTheUsualPortsHold(String scheme, String authority, String web) throws IOException {
        assertThat(find(scheme, authority)).isEqualTo(web);
    }

    @ParameterizedTest
    @CsvSource({
        "'', http://nn:50070",
        "nn, http://nn:50070",
        "NN:8020, http://NN:50070",
        "nn:9000, http://nn:9870",
        "other, http://other:9870"
    })
    void theSettingsOfOneNameNodeHoldForItAlone(String authority, String web) throws IOException {
        write("core-site.xml", "fs.defaultFS=hdfs://nn:8020/");
        write("hdfs-site.xml", "dfs.namenode.http-address=0.0.0.0:50070");

        assertThat(find("hdfs", authority)).isEqualTo(web);
    }

    @ParameterizedTest
    @CsvSource({
        "HTTP_ONLY, hdfs, '', http://web-a:1 http://b:9870",
        "HTTP_AND_HTTPS, hdfs, lake, http://web-a:1 http://b:9870",
        "HTTP_ONLY, hdfs, b:8020, http://web-a:1 http://b:9870",
        "HTTPS_ONLY, hdfs, lake, https://a:9871 https://b:2",
        "HTTP_ONLY, swebhdfs, lake, https://a:9871 https://b:2",
        "HTTP_ONLY, webhdfs, b:7, http://b:7",
        "HTTP_ONLY, hdfs, pond, http://c:3"
    })
    void aNameserviceStandsForItsNameNodes(String policy, String scheme, String authority, String web)
            throws IOException {
        write("core-site.xml", "fs.default.name=hdfs://lake");
        write(
                "hdfs-site.xml",
                "dfs.http.policy=" + policy,
                "dfs.ha.namenodes.lake=one, two",
                "dfs.namenode.rpc-address.lake.one=a:8020",
                "dfs.namenode.rpc-address.lake.two=b:8020",
                "dfs.namenode.http-address.lake.one=web-a:1",
                "dfs.namenode.https-address.lake.two=0.0.0.0:2",
                "dfs.namenode.rpc-address.pond=c:8020",
                "dfs.namenode.http-address.pond=c:3");

        assertThat(find(scheme, authority)).isEqualTo(web);
    }

    @Test
    void includesVariablesAndFinalValuesAreHonoured() throws IOException {
        write("hosts.xml", "master=${env.MASTER}.${env.DOMAIN:-corp}");
        Files.writeString(directory.resolve("core-site.xml"), """
                <?xml version="1.0"?>
                <?xml-stylesheet type="text/xsl" href="configuration.xsl"?>
                <configuration xmlns:xi="http://www.w3.org/2001/XInclude">
                  <xi:include href="hosts.xml"/>
                  <xi:include href="absent.xml"><xi:fallback/></xi:include>
                  <property><name> fs.defaultFS </name><value>
                    hdfs://${master}
                  </value><final>true</final></property>
                  <property name="port" value="50070"/>
                </configuration>
                """);
        write("hdfs-site.xml", "fs.defaultFS=hdfs://overruled", "dfs.namenode.http-address=0.0.0.0:${port}");

        assertThat(find("hdfs", "")).isEqualTo("http://m1.corp:50070");
    }

    @Test
    void badSettingsAreNamed() throws IOException {
        write("core-site.xml", "fs.defaultFS=gs://bucket");
        assertThatThrownBy(() -> find("hdfs", "")).hasMessageContaining("core-site.xml names none");
        write("core-site.xml", "fs.defaultFS=hdfs://${loop}", "loop=${loop}${loop}");
        assertThatThrownBy(() -> find("hdfs", "")).hasMessageContaining("is neither a host");
        Files.writeString(directory.resolve("hdfs-site.xml"), "<configuration>\n<property>\n</configuration>");
        assertThatThrownBy(() -> find("hdfs", "nn")).hasMessageContaining("hdfs-site.xml is not valid XML at line 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nn:port", "nn:70000", ":8020", "n n", "nn?x", "ada@nn"})
    void aBadAuthorityIsNamed(String authority) {
        assertThatThrownBy(() -> find("webhdfs", authority)).hasMessageStartingWith(authority + " is neither a host");
    }

    private String find(String scheme, String authority) throws IOException {
        HadoopSettings settings = new HadoopSettings(
                Map.of("HADOOP_CONF_DIR", directory.toString(), "MASTER", "m1"), "core-site.xml", "hdfs-site.xml");
        return NameNodes.of(settings, scheme, authority).stream()
                .map(URI::toString)
                .collect(Collectors.joining(" "));
    }

    private void write(String file, String... settings) throws IOException {
        StringBuilder xml = new StringBuilder("<configuration>");
        for (String setting : settings) {
            xml.append(setting.replaceFirst("(.*?)=(.*)", "<property><name>$1</name><value>$2</value></property>"));
        }
        Files.writeString(directory.resolve(file), xml.append("</configuration>"));
    }
}
