package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.Hadoop;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Logs in a real HDFS. */
@Tag("full")
class HdfsIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void logsAreFoundByEachFormOfAddress() throws Exception {
        Hdfs hdfs = new Hdfs(bench);
        hdfs.startNameNode();
        Children.Child dataNode = hdfs.startDataNode();
        putLogs(hdfs);
        LogUser ada = new LogUser(bench).with("HADOOP_USER_NAME", "ada");
        String web = "webhdfs://" + hdfs.web;

        assertThat(ada.ids(web + "/logs")).containsExactly("one", "two", "three");
        assertThat(ada.refusal(web + "/absent")).contains("there is no such file or directory");
        assertThat(ada.refusal(web + "/logs/x*")).contains("nothing matches it");
        assertThat(ada.refusal("webhdfs://" + hdfs.rpc + "/logs")).contains("is an RPC port");
        assertThat(ada.refusal("swebhdfs://" + hdfs.web + "/logs")).contains("does not speak TLS");
        assertThat(ada.refusal("http://" + hdfs.web)).contains("does not answer as a History Server does");
        assertThat(new LogUser(bench).with("HADOOP_USER_NAME", "bob").refusal(web + "/logs"))
                .contains("HDFS says: Permission denied: user=bob");

        ada.with("HADOOP_CONF_DIR", hdfs.hadoop.configuration());
        assertThat(ada.ids("hdfs://" + hdfs.rpc + "/logs/")).containsExactly("one", "two", "three");
        assertThat(ada.ids("hdfs:///logs/app 1+1=100% ?;&#,hdfs:/l*/z/t{hree,en}"))
                .containsExactly("one", "three");

        Hdfs standby = new Hdfs(bench).asStandby();
        standby.startNameNode();
        assertThat(ada.refusal("webhdfs://" + standby.web + "/logs")).contains("is a standby NameNode");
        Hadoop client = bench.hadoop()
                .set("hdfs-site", "dfs.ha.namenodes.lake", "gone,standby,active")
                .set("hdfs-site", "dfs.namenode.http-address.lake.gone", Ports.LOOPBACK + ":" + Ports.free())
                .set("hdfs-site", "dfs.namenode.http-address.lake.standby", standby.web)
                .set("hdfs-site", "dfs.namenode.http-address.lake.active", hdfs.web);
        ada.with("HADOOP_CONF_DIR", client.configuration());
        assertThat(ada.ids("hdfs://lake/logs/eventlog_v2_two")).containsExactly("two");

        dataNode.kill();
        assertThat(ada.refusal("hdfs://lake/logs/z/three")).contains("no DataNode sends it", "takes no connection");
    }

    @Test
    void theLogOfARunningAppIsReadAndReplayed() throws Exception {
        Hdfs hdfs = new Hdfs(bench);
        hdfs.startNameNode();
        hdfs.startDataNode();
        hdfs.dfs("-mkdir", "/logs");
        String logs = "hdfs://" + hdfs.rpc + "/logs";
        bench.start(
                bench.job("SlowTask", "")
                        .unset("spark.extraListeners")
                        .set("spark.eventLog.enabled", "true")
                        .set("spark.eventLog.dir", logs)
                        .arguments("hung"),
                4);
        LogUser owner = new LogUser(bench).with("HADOOP_CONF_DIR", hdfs.hadoop.configuration());

        // The NameNode's length of an open file is that of its first flush, long before the stage.
        JsonNode app = await().atMost(Bench.JOB_LIMIT)
                .ignoreExceptions()
                .until(
                        () -> owner.apps(logs).path(0),
                        read -> !read.path("stages").isEmpty());

        assertThat(app.path("name").asText()).isEqualTo(bench.name);
        assertThat(owner.start("replay", logs, "--bootstrap-servers", bench.service().kafka)
                        .finish(Bench.JOB_LIMIT))
                .contains(app.path("runId").asText());
    }

    @Test
    void aSecureClusterTakesTheTicketCache() throws Exception {
        Kdc kdc = new Kdc(bench, "ada", "bob", Kdc.WEB_SERVER, Hdfs.PRINCIPAL);
        Hdfs hdfs = new Hdfs(bench).withKerberos(kdc).withTls();
        hdfs.startNameNode();
        Children.Child dataNode = hdfs.startDataNode();
        putLogs(hdfs);
        LogUser user = new LogUser(bench).with("KRB5_CONFIG", kdc.krb5Conf).with("HADOOP_USER_NAME", "another");

        assertThat(user.refusal("swebhdfs://" + hdfs.web + "/logs")).contains("certificate that is not trusted");
        user.with("HADOOP_CONF_DIR", hdfs.hadoop.configuration());
        assertThat(user.refusal("webhdfs://" + hdfs.web + "/logs")).contains("It may want TLS");
        assertThat(user.refusal("hdfs:///logs")).contains("Run kinit");
        assertThat(user.with("KRB5CCNAME", kdc.kinit("bob")).refusal("hdfs:///logs"))
                .contains("Permission denied: user=bob");
        assertThat(user.with("KRB5CCNAME", "FILE:" + kdc.kinit("ada")).ids("hdfs:///logs"))
                .containsExactly("one", "two", "three");

        dataNode.kill();
        assertThat(user.refusal("hdfs:///logs/z/three"))
                .matches("embertap: \\S+ no DataNode sends it: https://[\\w.]+:\\d+ takes no connection\n");
    }

    /** Only ada may list them. */
    private void putLogs(Hdfs hdfs) throws IOException, InterruptedException {
        Path logs = bench.directory.resolve("logs");
        Path rolled = Files.createDirectories(logs.resolve("eventlog_v2_two"));
        List<String> two = ObjectStoresIT.log("two").lines().toList();
        Files.write(rolled.resolve("events_1_two"), two.subList(0, 1));
        Files.write(rolled.resolve("events_2_two"), two.subList(1, two.size()));
        Files.createFile(rolled.resolve("appstatus_two"));
        Files.writeString(logs.resolve("app 1+1=100% é;&#"), ObjectStoresIT.log("one"));
        Files.writeString(Files.createDirectory(logs.resolve("z")).resolve("three"), ObjectStoresIT.log("three"));
        hdfs.dfs("-put", logs.toString(), "/logs");
        hdfs.dfs("-chown", "ada", "/logs");
        hdfs.dfs("-chmod", "700", "/logs");
    }
}
