package io.embertap.system;

import io.embertap.harness.Children;
import io.embertap.harness.Hadoop;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A NameNode and a DataNode on loopback. Their settings can be changed until they start. */
final class Hdfs {
    static final String PRINCIPAL = "hdfs/" + Ports.LOOPBACK;

    final Hadoop hadoop;
    final String rpc = Ports.LOOPBACK + ":" + Ports.free();
    final String web = Ports.LOOPBACK + ":" + Ports.free();

    private final Bench bench;
    private final Map<String, String> superuser = new HashMap<>();
    private final List<String> jvmOptions = new ArrayList<>();

    Hdfs(Bench bench) throws IOException {
        this.bench = bench;
        hadoop = bench.hadoop()
                .set("core-site", "fs.defaultFS", "hdfs://" + rpc)
                .set("hdfs-site", "dfs.namenode.http-address", web)
                .set("hdfs-site", "dfs.replication", "1")
                .set("hdfs-site", "dfs.datanode.hostname", Ports.LOOPBACK);
        for (String address : List.of("address", "ipc.address", "http.address", "https.address")) {
            hadoop.set("hdfs-site", "dfs.datanode." + address, Ports.LOOPBACK + ":" + Ports.free());
        }
        // The servers insist on the folders of their pages, which are in none of these jars.
        for (String pages : List.of("hdfs", "datanode", "static")) {
            Files.createDirectories(hadoop.configuration().resolve("webapps/" + pages));
        }
    }

    /** Secure mode. The KDC must know {@link #PRINCIPAL} and {@link Kdc#WEB_SERVER}. */
    Hdfs withKerberos(Kdc kdc) throws IOException, InterruptedException {
        superuser.put("KRB5CCNAME", kdc.kinit(PRINCIPAL).toString());
        jvmOptions.add(kdc.jvmOption());
        hadoop.set("core-site", "hadoop.security.authentication", "kerberos")
                .set("core-site", "hadoop.http.authentication.type", "kerberos")
                .set("core-site", "hadoop.http.authentication.kerberos.principal", Kdc.principal(Kdc.WEB_SERVER))
                .set("core-site", "hadoop.http.authentication.kerberos.keytab", kdc.keytab.toString())
                .set("hdfs-site", "dfs.web.authentication.kerberos.principal", Kdc.principal(Kdc.WEB_SERVER))
                .set("hdfs-site", "dfs.block.access.token.enable", "true")
                .set("hdfs-site", "dfs.data.transfer.protection", "authentication");
        for (String server : List.of("namenode", "datanode")) {
            hadoop.set("hdfs-site", "dfs." + server + ".kerberos.principal", Kdc.principal(PRINCIPAL))
                    .set("hdfs-site", "dfs." + server + ".keytab.file", kdc.keytab.toString());
        }
        return this;
    }

    /** TLS alone, on the same port, with a certificate that only the store in ssl-client.xml vouches for. */
    Hdfs withTls() throws IOException, InterruptedException {
        String store = hadoop.home.resolve("server.p12").toString();
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store);
        keytool.command()
                .addAll(List.of(
                        "-genkeypair -keyalg RSA -dname CN=hdfs -ext san=ip:127.0.0.1 -storepass loopback".split(" ")));
        bench.children.start("keytool", keytool).finish(Bench.JOB_LIMIT);
        hadoop.set("hdfs-site", "dfs.http.policy", "HTTPS_ONLY")
                .set("hdfs-site", "dfs.namenode.https-address", web)
                .set("ssl-server", "ssl.server.keystore.location", store)
                .set("ssl-server", "ssl.server.keystore.password", "loopback")
                .set("ssl-server", "ssl.server.keystore.keypassword", "loopback")
                .set("ssl-client", "ssl.client.truststore.location", store)
                .set("ssl-client", "ssl.client.truststore.password", "loopback");
        return this;
    }

    /** One of a pair, which nobody makes active. */
    Hdfs asStandby() throws IOException {
        hadoop.set("hdfs-site", "dfs.nameservices", "pair")
                .set("hdfs-site", "dfs.ha.namenodes.pair", "this,other")
                .set("hdfs-site", "dfs.ha.namenode.id", "this")
                .set("hdfs-site", "dfs.ha.standby.checkpoints", "false")
                .set("hdfs-site", "dfs.namenode.rpc-address.pair.this", rpc)
                .set("hdfs-site", "dfs.namenode.http-address.pair.this", web)
                .set("hdfs-site", "dfs.namenode.rpc-address.pair.other", Ports.LOOPBACK + ":" + Ports.free())
                .set(
                        "hdfs-site",
                        "dfs.namenode.shared.edits.dir",
                        hadoop.home.resolve("edits").toUri().toString());
        return this;
    }

    void startNameNode() throws IOException, InterruptedException {
        String main = "org.apache.hadoop.hdfs.server.namenode.NameNode";
        hadoop.start(jvmOptions, main, "-format", "-force").finish(Bench.JOB_LIMIT);
        Hadoop.awaitLog(hadoop.start(jvmOptions, main), "Starting services required for");
    }

    Children.Child startDataNode() throws IOException, InterruptedException {
        Children.Child dataNode = hadoop.start(jvmOptions, "org.apache.hadoop.hdfs.server.datanode.DataNode");
        Hadoop.awaitLog(dataNode, "Successfully sent block report");
        return dataNode;
    }

    /** What {@code hdfs dfs} does, as the superuser. */
    void dfs(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder shell = hadoop.java(jvmOptions, "org.apache.hadoop.fs.FsShell", arguments);
        shell.environment().putAll(superuser);
        bench.children.start("dfs", shell).finish(Bench.JOB_LIMIT);
    }
}
