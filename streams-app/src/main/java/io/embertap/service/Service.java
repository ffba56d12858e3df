package io.embertap.service;

import static java.util.Objects.requireNonNullElse;

import io.embertap.broker.EmbeddedBroker;
import io.embertap.config.ServiceSettings;
import io.embertap.config.SettingException;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Processing;
import io.embertap.startup.Ports;
import io.embertap.startup.SetupException;
import io.embertap.topology.KafkaAccess;
import io.embertap.topology.Pipeline;
import io.embertap.topology.Replica;
import io.embertap.web.FleetMetrics;
import io.embertap.web.WebServer;
import io.embertap.web.WebSettings;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running service: its broker if it has one, its pipeline and its routes. */
public final class Service implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);

    private final Fleet fleet;
    private final Pipeline pipeline;
    private final String bootstrapServers;
    private final String url;
    private final Deque<AutoCloseable> parts;

    private Service(Fleet fleet, Pipeline pipeline, String bootstrapServers, String url, Deque<AutoCloseable> parts) {
        this.fleet = fleet;
        this.pipeline = pipeline;
        this.bootstrapServers = bootstrapServers;
        this.url = url;
        this.parts = parts;
    }

    public static Service start(ServiceSettings settings) throws InterruptedException {
        Deque<AutoCloseable> parts = new ArrayDeque<>();
        try {
            return start(settings, parts);
        } catch (RuntimeException | InterruptedException e) {
            closeAll(parts);
            throw e;
        }
    }

    private static Service start(ServiceSettings settings, Deque<AutoCloseable> parts) throws InterruptedException {
        WebSettings web = settings.web();
        if (!web.login().required() && !web.loginWaived() && !web.onLoopback()) {
            throw new SettingException(
                    "http.host=" + web.host()
                            + " lets other machines read every app, and so needs a login. Set http.token (EMBERTAP_HTTP_TOKEN) or http.password. To go without, set http.login=none.");
        }
        int httpPort = Ports.claim(web.host(), web.port(), "HTTP", "--http-port");
        Socket heldPort = Ports.hold(web.host(), httpPort);
        parts.push(heldPort);
        DataDirectory data = DataDirectory.open(settings.dataDirectory());
        parts.push(data);

        Map<String, String> client = new HashMap<>(settings.kafka());
        if (settings.usesBuiltInBroker()) {
            EmbeddedBroker broker = EmbeddedBroker.start(data.broker(), settings.brokerPort(), Map.of());
            parts.push(broker);
            client.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, broker.bootstrapServers());
        }
        KafkaAccess access = new KafkaAccess(client, settings.topics(), settings.partitions(), settings.replicas());

        Fleet fleet = new Fleet(
                settings.maxListed(), settings.prices(), settings.analysis().tuning());
        PrometheusMeterRegistry health = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Replica replica = new Replica(
                requireNonNullElse(settings.replicaId(), data.replicaId()),
                settings.replicaId() != null,
                advertisedHost(web),
                httpPort,
                data.state());
        Pipeline pipeline = Pipeline.start(access, replica, settings.analysis(), settings.clusters(), fleet, health);
        parts.push(pipeline);

        String url = "http://" + replica.host() + ":" + httpPort;
        String publicUrl = requireNonNullElse(web.publicUrl(), url);
        FleetMetrics metrics = new FleetMetrics(
                fleet,
                pipeline::ownRuns,
                settings.maxAppsInMetrics(),
                settings.maxMetricsBytes(),
                settings.metricsLingerMs(),
                publicUrl);
        Utils.closeQuietly(heldPort, "the held port");
        parts.push(WebServer.start(web, httpPort, publicUrl, fleet, pipeline, metrics, health));
        return new Service(fleet, pipeline, access.servers(), url, parts);
    }

    private static String advertisedHost(WebSettings settings) {
        String host = requireNonNullElse(settings.advertisedHost(), settings.host());
        try {
            if (host.equals("0.0.0.0") || host.equals("::")) {
                host = InetAddress.getLocalHost().getHostAddress();
            }
        } catch (UnknownHostException e) {
            throw new SetupException("this machine's name does not resolve. Set http.advertised.host.", e);
        }
        return host.contains(":") ? "[" + host + "]" : host;
    }

    /** Returns once events are being processed, or processing has stopped for good. */
    public void awaitReady() throws InterruptedException {
        long reportAt = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        for (Optional<String> trouble = pipeline.trouble();
                trouble.isPresent() && pipeline.alive();
                trouble = pipeline.trouble()) {
            if (System.nanoTime() - reportAt > 0) {
                LOG.info("Not ready yet: {}", trouble.get());
                reportAt += Duration.ofSeconds(30).toNanos();
            }
            Thread.sleep(100);
        }
    }

    public Fleet fleet() {
        return fleet;
    }

    public Processing processing() {
        return pipeline;
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }

    public String url() {
        return url;
    }

    @Override
    public synchronized void close() {
        closeAll(parts);
    }

    private static void closeAll(Deque<AutoCloseable> parts) {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("Could not shut down cleanly: {}", SetupException.rootMessage(e));
            }
        }
    }
}
