package io.embertap.config;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.driver.config.Setting;
import io.embertap.driver.config.ValueType;
import io.embertap.page.LinkTemplate;
import io.embertap.startup.Ports;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The service's settings, beside those of {@link AnalysisSettings}. All others under {@code kafka.} are Kafka's. */
public final class ServiceKeys {
    public static final Setting.Group ALL = new Setting.Group("");

    private static final String SERVER = "(\\w+://)?(\\[[\\w:.%]+]|[\\w.-]+):\\d{1,5}";
    private static final ValueType<Path> PATH = new ValueType<>("a path", ServiceKeys::path);
    private static final ValueType<Path> FILE = new ValueType<>("a file that can be read", ServiceKeys::path)
            .map(file -> Files.isReadable(file) && !Files.isDirectory(file) ? file : null);
    private static final ValueType<Double> PRICE = ValueType.matching(
                    "a number with a point and no currency, such as 0.04", "\\d{0,9}\\.?\\d{1,12}")
            .map(Double::valueOf);
    private static final ValueType<Integer> PORT = ValueType.number(0, Ports.HIGHEST);
    private static final ValueType<String> HOST = ValueType.matching(
            "a host name or address, without a port", "[\\w.-]+|[\\da-fA-F]*:[\\da-fA-F]*:[\\da-fA-F:]*");
    private static final ValueType<String> BASE_URL = ValueType.matching(
                    "an address such as https://example.com/embertap", "https?://[\\w.:\\[\\]-]+(/[\\w./~%@+-]*)?")
            .map(url -> url.replaceFirst("/+$", ""));

    public static final Setting<String> SERVERS = ALL.declare(
            "kafka.bootstrap.servers",
            ValueType.matching("HOST:PORT, or several with commas", SERVER + "(\\s*,\\s*" + SERVER + ")*"),
            "",
            "The Kafka to use. Without it, the service runs its built-in broker.");
    static final Setting<Path> KAFKA_FILE = ALL.declare(
            "kafka.file", PATH, "", "A Kafka client's properties file. Other `kafka.*` settings win over it.");
    static final Setting<Integer> BROKER_PORT =
            ALL.declare("broker.port", PORT, "9092", "The built-in broker's port. 0 takes any.");
    static final Setting<Path> DATA_DIR = ALL.declare("data.dir", PATH, "~/.embertap", "Where state is kept.");
    static final Setting<String> REPLICA_ID = ALL.declare(
            "replica.id",
            ValueType.NAME,
            "",
            "Names a replica that comes back after each stop, so that its partitions wait for it. No two may share one.");
    static final Setting<String> TOPIC_PREFIX = ALL.declare(
            "topic.prefix",
            ValueType.NAME,
            "embertap",
            "Names the topics and the consumer group, so that installations can share a Kafka.");
    static final Setting<Integer> PARTITIONS = ALL.declare(
            "topic.partitions",
            ValueType.number(1, 1000),
            "12",
            "For a new events topic. On the built-in broker the default is 2.");
    static final Setting<Integer> REPLICAS = ALL.declare(
            "topic.replicas", ValueType.number(1, 100), "", "For new topics. By default, the broker's own.");
    static final Setting<Integer> LIST_MAX = ALL.declare(
            "list.max",
            ValueType.number(1, 10_000_000),
            "50000",
            "How many ended runs, and how many resolved findings, each replica lists.");
    static final Setting<Integer> METRICS_MAX_APPS = ALL.declare(
            "metrics.max.apps", ValueType.number(0, 100_000), "2000", "How many of a replica's runs have series.");
    static final Setting<Long> METRICS_MAX_SIZE = ALL.declare(
            "metrics.max.size",
            ValueType.size("1m", "1g"),
            "16m",
            "How much of a replica's scrape the series of runs may take.");
    static final Setting<Long> METRICS_LINGER = ALL.declare(
            "metrics.linger", ValueType.SECOND_OR_MORE, "5m", "How long a run keeps its series after its last event.");
    static final Setting<String> HTTP_HOST =
            ALL.declare("http.host", HOST, "127.0.0.1", "The address to listen on. Beyond loopback it needs a login.");
    static final Setting<Integer> HTTP_PORT =
            ALL.declare("http.port", PORT, "8470", "The port to listen on. 0 takes any.");
    static final Setting<String> ADVERTISED_HOST = ALL.declare(
            "http.advertised.host",
            HOST,
            "",
            "Where other replicas reach this one. By default `http.host`, or this machine's address for `0.0.0.0`.");
    static final Setting<String> PUBLIC_URL = ALL.declare(
            "http.public.url",
            BASE_URL,
            "",
            "Where people reach the pages, for the links in alerts. By default, this replica's address.");
    static final Setting<String> RUNBOOKS_URL = ALL.declare(
            "http.runbooks.url", BASE_URL, "", "Where alerts link for runbooks. By default, the service's own copy.");
    static final Setting<String> TOKEN = ALL.declare("http.token", ValueType.TEXT, "", "The bearer token of programs.");
    static final Setting<Path> TOKEN_FILE = ALL.declare("http.token.file", PATH, "", "A file that holds the token.");
    static final Setting<String> USER = ALL.declare(
            "http.user",
            ValueType.matching("a name without a colon", "[^:]+"),
            "embertap",
            "The name that people log in with.");
    static final Setting<String> PASSWORD = ALL.declare("http.password", ValueType.TEXT, "", "Their password.");
    static final Setting<String> LOGIN = ALL.declare(
            "http.login",
            ValueType.matching("none, or left out", "(?i)none"),
            "",
            "`none` lets the service listen beyond loopback without a login.");
    static final Setting<String> LINK_URL = ALL.declare(
            "links.NAME.url",
            new ValueType<>(LinkTemplate.FORM, url -> LinkTemplate.isValid(url) ? url : null),
            "",
            "A link from an app's page to another tool.");
    static final Setting<String> LINK_TITLE =
            ALL.declare("links.NAME.title", ValueType.TEXT, "", "The link's text. By default, its `NAME`.");
    static final Setting<String> LINK_CLUSTER =
            ALL.declare("links.NAME.cluster", ValueType.TEXT, "", "The only cluster whose apps get the link.");
    static final Setting<Double> CORE_PRICE = ALL.declare(
            "prices.core.hour", PRICE, "", "What a core costs for an hour. With no price, costs are in hours alone.");
    static final Setting<Double> MEMORY_PRICE =
            ALL.declare("prices.gib.hour", PRICE, "", "What a GiB of memory costs for an hour.");
    static final Setting<Double> GPU_PRICE = ALL.declare("prices.gpu.hour", PRICE, "", "What a GPU costs for an hour.");
    static final Setting<Double> CLUSTER_CORE_PRICE = ALL.declare(
            "prices.NAME.core.hour", PRICE, "", "The price of a core in the cluster `NAME`, where it differs.");
    static final Setting<Double> CLUSTER_MEMORY_PRICE =
            ALL.declare("prices.NAME.gib.hour", PRICE, "", "The same for memory.");
    static final Setting<Double> CLUSTER_GPU_PRICE =
            ALL.declare("prices.NAME.gpu.hour", PRICE, "", "The same for a GPU.");
    static final Setting<String> CURRENCY = ALL.declare(
            "prices.currency",
            ValueType.matching("up to 10 letters or currency signs", "[\\p{L}\\p{Sc}]{1,10}"),
            "USD",
            "What prices are in.");
    static final Setting<List<URI>> MASTERS = ALL.declare(
            "clusters.NAME.standalone.url",
            new ValueType<>("the master's web address, such as http://master:8080", ClusterSettings::addresses),
            "",
            "Watches a standalone cluster. List standby masters too, with commas.");
    static final Setting<Path> KUBECONFIG = ALL.declare(
            "clusters.NAME.kubernetes.kubeconfig", FILE, "", "Watches the Kubernetes cluster of this kubeconfig file.");
    static final Setting<String> CONTEXT = ALL.declare(
            "clusters.NAME.kubernetes.context",
            ValueType.TEXT,
            "",
            "Picks a context other than the file's current one.");
    static final Setting<Boolean> IN_CLUSTER = ALL.declare(
            "clusters.NAME.kubernetes.in.cluster",
            ValueType.FLAG,
            "false",
            "Watches the pod's own cluster, with its service account.");

    static final Setting<List<URI>> RESOURCE_MANAGERS = ALL.declare(
            "clusters.NAME.yarn.url",
            new ValueType<>("the ResourceManager's web address, such as http://rm:8088", ClusterSettings::addresses),
            "",
            "Watches a YARN cluster. List standby ResourceManagers too, with commas.");
    static final Setting<Path> KEYTAB = ALL.declare(
            "clusters.NAME.yarn.keytab",
            FILE,
            "",
            "The keytab for SPNEGO. Without it, the ticket cache of `kinit` is used.");
    static final Setting<String> PRINCIPAL =
            ALL.declare("clusters.NAME.yarn.principal", ValueType.TEXT, "", "The principal in that keytab.");
    static final Setting<String> YARN_USER = ALL.declare(
            "clusters.NAME.yarn.user",
            ValueType.TEXT,
            "",
            "The user to view apps as, on a cluster that has ACLs but no Kerberos.");
    static final Setting<Path> AUTHORITIES = ALL.declare(
            "clusters.NAME.yarn.certificates",
            FILE,
            "",
            "A PEM file of the certificates to trust. By default, Java's own.");
    static final Setting<Long> GROWTH_WAIT = ALL.declare(
            "clusters.NAME.yarn.growth.wait",
            ValueType.duration("0s", "1d"),
            "",
            "How long a stall waits for an autoscaler before it pages. By default `15m` where the cluster seems to have one, and else `0s`.");

    private ServiceKeys() {}

    /** No shell expands a tilde in a file, or after an equals sign. */
    private static @Nullable Path path(String text) {
        String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        try {
            return text.equals("~") || text.startsWith("~/") ? Path.of(home, text.substring(1)) : Path.of(text);
        } catch (InvalidPathException e) {
            return null;
        }
    }
}
