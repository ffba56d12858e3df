package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Processing;
import io.embertap.page.AppPage;
import io.embertap.page.FindingPage;
import io.embertap.page.FleetFilter;
import io.embertap.page.FleetPage;
import io.embertap.page.Frame;
import io.embertap.page.LinkTemplate;
import io.embertap.page.Pages;
import io.embertap.page.Runbooks;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.util.List;

/** The routes that people open. */
final class PageRoutes {
    static final String HTML = "text/html; charset=utf-8";

    private static final int MAX_QUERY_LENGTH = 4000;

    private final Fleet fleet;
    private final Processing processing;
    private final RunDetails details;
    private final List<LinkTemplate> links;

    PageRoutes(Fleet fleet, Processing processing, RunDetails details, List<LinkTemplate> links) {
        this.fleet = fleet;
        this.processing = processing;
        this.details = details;
        this.links = links;
    }

    byte[] fleet(Context context) {
        if (requireNonNullElse(context.queryString(), "").length() > MAX_QUERY_LENGTH) {
            throw new BadRequestResponse("the search is longer than " + MAX_QUERY_LENGTH + " characters");
        }
        FleetFilter filter = new FleetFilter(
                requireNonNullElse(context.queryParam("q"), ""),
                requireNonNullElse(context.queryParam("cluster"), ""),
                requireNonNullElse(context.queryParam("state"), ""),
                requireNonNullElse(context.queryParam("outcome"), ""),
                context.queryParams("label"));
        return Pages.fleet(frame(context), new FleetPage(Requests.loaded(fleet), filter, Requests.cursor(context)))
                .getBytes(UTF_8);
    }

    ReadBudget.Work<byte[]> app(Context context) throws InterruptedException {
        ReadBudget.Work<AppDetail> detail = details.of(context);
        return () -> Pages.app(frame(context), new AppPage(detail.run(), links)).getBytes(UTF_8);
    }

    byte[] finding(Context context) {
        return Pages.finding(frame(context), new FindingPage(Requests.finding(fleet, context), fleet, links))
                .getBytes(UTF_8);
    }

    byte[] runbook(Context context) {
        String name = context.pathParam("name");
        return Pages.runbook(
                        frame(context),
                        Runbooks.named(name).orElseThrow(() -> new NotFoundResponse("there is no runbook " + name)))
                .getBytes(UTF_8);
    }

    void error(Context context, String message) {
        // Whoever has not logged in learns nothing of the service's state.
        Frame frame = new Frame(root(context), System.currentTimeMillis(), null);
        context.contentType(HTML)
                .result(Pages.error(frame, context.statusCode(), message).getBytes(UTF_8));
    }

    private Frame frame(Context context) {
        return new Frame(
                root(context), System.currentTimeMillis(), processing.trouble().orElse(null));
    }

    /** Links are relative, so that a proxy may serve the pages under any path. */
    private static String root(Context context) {
        int depth = (int) context.path().chars().filter(letter -> letter == '/').count() - 1;
        return depth <= 0 ? "./" : "../".repeat(depth);
    }
}
