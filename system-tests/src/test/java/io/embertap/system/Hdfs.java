package io.embertap.system;

import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** A NameNode and a DataNode on loopback. Their settings can be changed until they start. */
final class Hdfs {
    static final String PRINCIPAL = "hdfs/" + Ports.LOOPBACK;

    final Hadoop hadoop;
    final String rpc = Ports.LOOPBACK + ":" + Ports.free();
    final String web = Ports.LOOPBACK + ":" + Ports.free();

    private final List<String> jvmOptions = new ArrayList<>();

    Hdfs(Bench bench) throws IOException {
        hadoop = new Hadoop(bench)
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
    Hdfs withKerberos(Kdc kdc) throws IOException {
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

    Children.Child startNameNode() throws IOException, InterruptedException {
        String main = "org.apache.hadoop.hdfs.server.namenode.NameNode";
        hadoop.start(jvmOptions, main, "-format", "-force").finish(Bench.JOB_LIMIT);
        Children.Child nameNode = hadoop.start(jvmOptions, main);
        Hadoop.awaitLog(nameNode, "Starting services required for");
        return nameNode;
    }
}
