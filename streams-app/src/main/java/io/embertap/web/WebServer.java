package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.Json;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Processing;
import io.embertap.page.Pages;
import io.embertap.startup.SetupException;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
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
import java.util.function.Function;
import org.eclipse.jetty.io.EofException;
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
    private final HostCheck hosts;
    private final RunDetails details;

    // Each has a budget of its own, so that a crowd on one huge app leaves the lists and the scrape alone.
    private final Answers runs = new Answers();
    private final Answers lists = new Answers();
    private final ReadBudget scrapes = new ReadBudget();
    private final Processing processing;
    private final ApiRoutes api;
    private final PageRoutes pages;
    private final PrometheusMeterRegistry health;
    private final Javalin server;

    private WebServer(
            WebSettings settings,
            String url,
            Fleet fleet,
            Processing processing,
            FleetMetrics metrics,
            PrometheusMeterRegistry health) {
        health.getPrometheusRegistry().register(metrics);
        this.health = health;
        hosts = new HostCheck(settings);
        details = new RunDetails(fleet, processing, settings.login());
        this.processing = processing;
        login = settings.login();
        api = new ApiRoutes(fleet);
        pages = new PageRoutes(fleet, processing, details, settings.links(), url);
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
        WebServer web = new WebServer(settings, url, fleet, processing, metrics, health);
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
        routes.get("/metrics", context -> scrapes.admit(() -> scrape(context)));
        for (ApiRoute route : ApiRoute.values()) {
            Handler answer = answer(route);
            routes.get(route.path, context -> {
                route.check(context);
                answer.handle(context);
            });
        }
        routes.get("/", listPage(pages::fleet));
        routes.get("/apps/{id}", runs.of(PageRoutes.HTML, pages::app));
        routes.get("/apps/{id}/profile.html", runs.of(PageRoutes.HTML, pages::savedApp));
        routes.get("/apps/{id}/queries/{sqlId}", runs.of(PageRoutes.HTML, pages::query));
        routes.get("/compare", runs.of(PageRoutes.HTML, pages::compare));
        routes.get("/findings", listPage(pages::findings));
        routes.get("/findings/{id}", listPage(pages::finding));
        routes.get("/workloads", listPage(pages::workloads));
        routes.get("/workloads/{id}", listPage(pages::workload));
        routes.get("/clusters", listPage(pages::clusters));
        routes.get("/clusters/{name}", listPage(pages::cluster));
        routes.get("/costs", listPage(pages::costs));
        routes.get("/runbooks/{name}", listPage(pages::runbook));
        routes.exception(
                HttpResponseException.class,
                (refusal, context) -> error(context, refusal.getStatus(), String.valueOf(refusal.getMessage())));
        routes.exception(EofException.class, (hungUp, context) -> LOG.debug("A reader left before its answer"));
        routes.exception(Exception.class, (fault, context) -> {
            LOG.warn("A request failed", fault);
            error(
                    context,
                    HttpStatus.INTERNAL_SERVER_ERROR.getCode(),
                    "the request failed; the service's log has the cause");
        });
    }

    private Handler answer(ApiRoute route) {
        String type = route.contentType();
        return switch (route) {
            case APPS -> lists.of(type, context -> () -> api.apps(context));
            case APP -> runs.of(type, details::json);
            case QUERY -> runs.of(type, context -> asJson(details.query(context)));
            case FLAME -> runs.of(type, context -> details.stacks(context, context.pathParam("name")));
            case FINDINGS -> lists.of(type, context -> () -> api.findings(context));
            case FINDING -> lists.of(type, context -> () -> api.finding(context));
            case WORKLOADS -> lists.of(type, context -> () -> api.workloads(context));
            case WORKLOAD -> lists.of(type, context -> () -> api.workload(context));
            case TUNING -> lists.of(type, context -> () -> api.tuning(context));
            case CLUSTERS -> lists.of(type, context -> () -> api.clusters(context));
            case CLUSTER -> lists.of(type, context -> () -> api.cluster(context));
            case COSTS -> lists.of(type, context -> () -> api.costs(context));
            case COSTS_CSV -> lists.of(type, context -> () -> api.costsAsCsv(context));
            case COMPARE -> runs.of(type, context -> asJson(details.comparison(context)));
            case OPENAPI -> lists.of(type, context -> OpenApi::json);
        };
    }

    private static ReadBudget.Work<byte[]> asJson(ReadBudget.Work<?> work) {
        return () -> Json.bytes(work.run());
    }

    private Handler listPage(Function<Context, String> page) {
        return lists.of(PageRoutes.HTML, context -> () -> page.apply(context).getBytes(UTF_8));
    }

    private Context scrape(Context context) throws IOException {
        OutputStream out =
                new BufferedOutputStream(context.contentType(PROMETHEUS_TEXT).outputStream(), SCRAPE_BUFFER_BYTES);
        health.scrape(out);
        out.flush();
        return context;
    }

    private void guard(Context context) {
        context.header("X-Content-Type-Options", "nosniff")
                .header("Content-Security-Policy", Pages.CONTENT_POLICY)
                .header("Cache-Control", "no-store");
        if (!hosts.admits(context.header("Host"))) {
            throw new ForbiddenResponse(
                    "without a login, the service answers only to its own address. Set http.public.url to this one, or set http.token");
        }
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
