package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.setup.SetupException;
import io.embertap.view.Fleet;
import io.embertap.view.Json;
import io.embertap.view.Processing;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the routes. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private static final int SCRAPE_BUFFER_BYTES = 64 * 1024;

    /** A kubelet has no credentials. */
    private static final Set<String> PROBES = Set.of("/healthz", "/readyz");

    private final Login login;
    private final Processing processing;
    private final ApiRoutes api;
    private final PageRoutes pages;
    private final FleetMetrics metrics;
    private final PrometheusMeterRegistry health;
    private final Javalin server;

    private WebServer(
            WebSettings settings,
            Fleet fleet,
            Processing processing,
            FleetMetrics metrics,
            PrometheusMeterRegistry health) {
        this.metrics = metrics;
        this.health = health;
        RunDetails details = new RunDetails(fleet, processing, settings.login());
        this.processing = processing;
        login = settings.login();
        api = new ApiRoutes(fleet, details);
        pages = new PageRoutes(fleet, processing, details, settings.links());
        server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            route(config.routes);
        });
    }

    /** The port is the one that was claimed for the settings, and the URL is where people reach the pages. */
    public static WebServer start(
            WebSettings settings,
            int port,
            String url,
            Fleet fleet,
            Processing processing,
            FleetMetrics metrics,
            PrometheusMeterRegistry health) {
        ReplicaMeters.register(health, processing, url, requireNonNullElse(settings.runbooksUrl(), url + "/runbooks"));
        WebServer web = new WebServer(settings, fleet, processing, metrics, health);
        try {
            web.server.start(settings.host(), port);
            return web;
        } catch (RuntimeException e) {
            throw new SetupException(
                    "cannot serve HTTP on " + settings.host() + ":" + port + ": " + SetupException.rootMessage(e), e);
        }
    }

    private void route(RoutesConfig routes) {
        routes.before(this::guard);
        routes.get(
                "/healthz",
                context ->
                        probe(context, processing.alive() ? Optional.empty() : Optional.of("processing has stopped")));
        routes.get("/readyz", context -> probe(context, processing.trouble()));
        routes.get("/metrics", this::scrape);
        routes.get("/api/v1/apps", api::apps);
        routes.get("/api/v1/apps/{id}", api::app);
        routes.get("/api/v1/apps/{id}/flames/{graph}", api::flameGraph);
        routes.get("/api/v1/findings", api::findings);
        routes.get("/api/v1/findings/{id}", api::finding);
        routes.get("/", pages::fleet);
        routes.get("/apps/{id}", pages::app);
        routes.get("/findings/{id}", pages::finding);
        routes.get("/runbooks/{name}", pages::runbook);
        routes.exception(
                HttpResponseException.class,
                (refusal, context) -> error(context, refusal.getStatus(), String.valueOf(refusal.getMessage())));
        routes.exception(Exception.class, (fault, context) -> {
            LOG.warn("A request failed", fault);
            error(
                    context,
                    HttpStatus.INTERNAL_SERVER_ERROR.getCode(),
                    "the request failed; the service's log has the cause");
        });
    }

    private void scrape(Context context) throws IOException {
        OutputStream out =
                new BufferedOutputStream(context.contentType(PROMETHEUS_TEXT).outputStream(), SCRAPE_BUFFER_BYTES);
        health.scrape(out);
        metrics.scrape(System.currentTimeMillis(), out);
        out.flush();
    }

    private void guard(Context context) {
        context.header("X-Content-Type-Options", "nosniff");
        if (!PROBES.contains(context.path()) && !admitted(context)) {
            context.header("WWW-Authenticate", "Basic realm=\"Embertap\", charset=\"UTF-8\"");
            throw new UnauthorizedResponse("this needs the service's token or password");
        }
    }

    private boolean admitted(Context context) {
        return login.admits(context.header("Authorization"));
    }

    private void probe(Context context, Optional<String> trouble) {
        context.status(trouble.isEmpty() ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
                .result(trouble.map(cause -> admitted(context) ? cause : "not ready")
                                .orElse("ok") + "\n");
    }

    private void error(Context context, int status, String message) {
        context.status(status);
        if (status == HttpStatus.SERVICE_UNAVAILABLE.getCode()) {
            context.header("Retry-After", "2");
        }
        if (context.path().matches("/api/.*|/metrics")) {
            context.contentType(ContentType.APPLICATION_JSON).result(Json.bytes(Map.of("error", message)));
        } else {
            pages.error(context, message);
        }
    }

    @Override
    public void close() {
        server.stop();
    }
}
