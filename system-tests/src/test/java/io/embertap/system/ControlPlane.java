package io.embertap.system;

import static org.awaitility.Awaitility.await;

import io.embertap.startup.Ports;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;

/** A real etcd, API server, scheduler and a few controllers on loopback. */
final class ControlPlane implements AutoCloseable {
    final KubernetesClient api;
    final String url;

    private final Bench bench;

    ControlPlane(Bench bench) throws IOException, GeneralSecurityException {
        this.bench = bench;
        Programs.require("kube-apiserver");

        String etcd = "http://127.0.0.1:" + Ports.free();
        String peer = "http://127.0.0.1:" + Ports.free();
        int port = Ports.free();
        url = "https://127.0.0.1:" + port;
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        Files.writeString(
                bench.directory.resolve("accounts.key"),
                "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(key)
                        + "\n-----END PRIVATE KEY-----\n");
        Files.writeString(bench.directory.resolve("tokens.csv"), "admin,admin,1,system:masters\nreader,reader,2\n");
        String admin = "--kubeconfig=" + kubeconfig("admin");

        start(
                "etcd",
                "--data-dir=etcd",
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=" + peer,
                "--initial-advertise-peer-urls=" + peer,
                "--initial-cluster=default=" + peer);
        // With the watch cache on, watches fail on this etcd. Nodes here have no kubelet to make them ready.
        start(
                "kube-apiserver",
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--watch-cache=false",
                "--cert-dir=certificates",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--service-account-issuer=test",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition");
        api = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig("admin").toFile()))
                .build();
        await().atMost(RunningService.PATIENCE)
                .ignoreExceptions()
                .until(() -> api.namespaces().withName("default").get() != null);
        start("kube-scheduler", admin, "--leader-elect=false", "--secure-port=0");
        start(
                "kube-controller-manager",
                admin,
                "--leader-elect=false",
                "--secure-port=0",
                "--controllers=resourcequota-controller,garbage-collector-controller,statefulset-controller");
    }

    Path kubeconfig(String user) throws IOException {
        Path file = bench.directory.resolve(user + ".kubeconfig");
        return Files.exists(file) ? file : Files.writeString(file, """
                apiVersion: v1
                kind: Config
                clusters: [{name: test, cluster: {server: "%s", insecure-skip-tls-verify: true}}]
                users: [{name: test, user: {token: %s}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                current-context: test
                """.formatted(url, user));
    }

    void create(String yaml) {
        api.resource(yaml).create();
    }

    /** Runs a shell command as the administrator, and returns what it printed. */
    String run(String command) throws IOException, InterruptedException {
        ProcessBuilder shell = new ProcessBuilder("bash", "-c", command);
        shell.environment().put("KUBECONFIG", kubeconfig("admin").toString());
        shell.environment().put("HOME", bench.directory.toString());
        return bench.children.start("kubectl", shell).finish(Bench.JOB_LIMIT);
    }

    private void start(String... command) throws IOException {
        bench.children.start(command[0], new ProcessBuilder(command).directory(bench.directory.toFile()));
    }

    @Override
    public void close() {
        api.close();
    }
}
