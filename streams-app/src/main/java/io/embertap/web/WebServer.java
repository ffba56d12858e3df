package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.setup.SetupException;
import io.embertap.view.Fleet;
import io.embertap.view.Json;
import io.embertap.view.Processing;
import io.javalin.Javalin;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the routes. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final Javalin server;

    private WebServer(Javalin server) {
        this.server = server;
    }

    public static WebServer start(
            String host,
            int port,
            Fleet fleet,
            Processing processing,
            FleetMetrics metrics,
            PrometheusMeterRegistry health) {
        Gauge.builder("embertap.ready", () -> processing.trouble().isEmpty() ? 1 : 0)
                .description("1 while this replica is processing")
                .register(health);
        ApiRoutes api = new ApiRoutes(fleet, processing);
        Javalin server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.routes.before(context -> context.header("X-Content-Type-Options", "nosniff"));
            config.routes.get(
                    "/healthz",
                    context -> probe(
                            context, processing.alive() ? Optional.empty() : Optional.of("processing has stopped")));
            config.routes.get("/readyz", context -> probe(context, processing.trouble()));
            config.routes.get(
                    "/metrics",
                    context -> context.contentType(PROMETHEUS_TEXT)
                            .result((health.scrape() + metrics.scrape(System.currentTimeMillis())).getBytes(UTF_8)));
            config.routes.get("/api/v1/apps", api::apps);
            config.routes.get("/api/v1/apps/{id}", api::app);
            config.routes.get("/api/v1/findings", api::findings);
            config.routes.exception(
                    HttpResponseException.class,
                    (refusal, context) -> error(context, refusal.getStatus(), String.valueOf(refusal.getMessage())));
            config.routes.exception(Exception.class, (fault, context) -> {
                LOG.warn("A request failed", fault);
                error(
                        context,
                        HttpStatus.INTERNAL_SERVER_ERROR.getCode(),
                        "the request failed; the service's log has the cause");
            });
        });
        try {
            return new WebServer(server.start(host, port));
        } catch (RuntimeException e) {
            throw new SetupException(
                    "cannot serve HTTP on " + host + ":" + port + ": " + SetupException.rootMessage(e), e);
        }
    }

    private static void probe(Context context, Optional<String> trouble) {
        context.status(trouble.isEmpty() ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
                .result(trouble.orElse("ok") + "\n");
    }

    private static void error(Context context, int status, String message) {
        if (status == HttpStatus.SERVICE_UNAVAILABLE.getCode()) {
            context.header("Retry-After", "2");
        }
        context.status(status).contentType(ContentType.APPLICATION_JSON).result(Json.bytes(Map.of("error", message)));
    }

    @Override
    public void close() {
        server.stop();
    }
}
