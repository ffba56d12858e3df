package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.FlameDetail;
import io.embertap.api.QueryDetail;
import io.embertap.compare.RunComparison;
import io.embertap.fleet.CostQuery;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.FleetWorkloads;
import io.embertap.fleet.Processing;
import io.embertap.page.AppPage;
import io.embertap.page.ClusterPage;
import io.embertap.page.ComparePage;
import io.embertap.page.CostsPage;
import io.embertap.page.FindingPage;
import io.embertap.page.FindingsPage;
import io.embertap.page.FleetFilter;
import io.embertap.page.FleetPage;
import io.embertap.page.Frame;
import io.embertap.page.LinkTemplate;
import io.embertap.page.Pages;
import io.embertap.page.QueryPage;
import io.embertap.page.Runbooks;
import io.embertap.page.SavedFlames;
import io.embertap.page.WorkloadPage;
import io.embertap.page.WorkloadsPage;
import io.embertap.profile.HeldByDay;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;

/** The routes that people open. */
final class PageRoutes {
    static final String HTML = "text/html; charset=utf-8";

    private static final int MAX_QUERY_LENGTH = 4000;

    private final Fleet fleet;
    private final Processing processing;
    private final RunDetails details;
    private final List<LinkTemplate> links;
    private final String url;

    PageRoutes(Fleet fleet, Processing processing, RunDetails details, List<LinkTemplate> links, String url) {
        this.url = url;
        this.fleet = fleet;
        this.processing = processing;
        this.details = details;
        this.links = links;
    }

    String fleet(Context context) {
        return Pages.fleet(
                frame(context),
                new FleetPage(
                        Requests.loaded(fleet), filter(context), Requests.order(context), Requests.cursor(context)));
    }

    ReadBudget.Work<byte[]> app(Context context) throws InterruptedException {
        ReadBudget.Work<AppDetail> detail = details.of(context);
        return () -> {
            AppDetail app = detail.run();
            boolean hasUsual = FleetWorkloads.usualBeside(fleet, app.summary()).isPresent();
            return Pages.app(frame(context), new AppPage(app, links, hasUsual, Map.of()))
                    .getBytes(UTF_8);
        };
    }

    /** The same file as {@code profile} writes, with the flame graphs that a log does not have. */
    ReadBudget.Work<byte[]> savedApp(Context context) throws InterruptedException {
        ReadBudget.Work<AppDetail> detail = details.of(context);
        return () -> {
            AppDetail app = detail.run();
            SavedFlames flames = new SavedFlames();
            for (FlameDetail graph : app.flames()) {
                if (!flames.add(
                        graph.name(), details.stacks(context, graph.name()).run())) {
                    break;
                }
            }
            return Pages.app(Frame.FILE, new AppPage(app, List.of(), false, flames.packed))
                    .getBytes(UTF_8);
        };
    }

    ReadBudget.Work<byte[]> query(Context context) throws InterruptedException {
        ReadBudget.Work<QueryDetail> query = details.query(context);
        return () -> Pages.query(frame(context), new QueryPage(query.run(), context.queryParam("all") != null))
                .getBytes(UTF_8);
    }

    ReadBudget.Work<byte[]> compare(Context context) throws InterruptedException {
        String a = Requests.text(context, "a");
        String b = Requests.text(context, "b");
        ReadBudget.Work<RunComparison> comparison = b.isEmpty() ? null : details.comparison(context);
        return () -> Pages.compare(
                        frame(context), new ComparePage(fleet, a, b, comparison == null ? null : comparison.run()))
                .getBytes(UTF_8);
    }

    String findings(Context context) {
        return Pages.findings(
                frame(context),
                new FindingsPage(
                        Requests.loaded(fleet),
                        filter(context),
                        Requests.text(context, "type"),
                        Requests.text(context, "severity"),
                        Requests.cursor(context)));
    }

    String finding(Context context) {
        return Pages.finding(frame(context), new FindingPage(Requests.finding(fleet, context), fleet, links));
    }

    String workloads(Context context) {
        FleetFilter filter = filter(context);
        return Pages.workloads(
                frame(context),
                new WorkloadsPage(
                        fleet,
                        filter,
                        Requests.workloads(fleet).page(filter::admits, Requests.cursor(context), WorkloadsPage.SIZE)));
    }

    String workload(Context context) {
        return Pages.workload(frame(context), new WorkloadPage(Requests.workload(fleet, context)));
    }

    String clusters(Context context) {
        return Pages.clusters(frame(context), Requests.loaded(fleet).watches().all());
    }

    String cluster(Context context) {
        return Pages.cluster(frame(context), new ClusterPage(Requests.cluster(fleet, context), fleet));
    }

    String costs(Context context) {
        Frame frame = frame(context);
        CostQuery recent = CostQuery.recent(CostQuery.WORKLOAD, FleetWorkloads.RECENT_DAYS, frame.now());
        CostQuery query =
                Requests.costs(context, day(context, "from", recent.firstDay()), day(context, "to", recent.lastDay()));
        if (query.lastDay() < query.firstDay()) {
            throw new BadRequestResponse("the last day is before the first");
        }
        return Pages.costs(frame, new CostsPage(Requests.loaded(fleet).accounts(), query));
    }

    String runbook(Context context) {
        String name = context.pathParam("name");
        Map<String, String> values = Runbooks.values(
                url,
                fleet,
                fleet.findings().get(Requests.text(context, "finding")).orElse(null));
        return Pages.runbook(
                frame(context),
                Runbooks.named(name, values).orElseThrow(() -> new NotFoundResponse("there is no runbook " + name)));
    }

    private static FleetFilter filter(Context context) {
        if (requireNonNullElse(context.queryString(), "").length() > MAX_QUERY_LENGTH) {
            throw new BadRequestResponse("the search is longer than " + MAX_QUERY_LENGTH + " characters");
        }
        return new FleetFilter(
                Requests.text(context, "q"),
                Requests.text(context, "cluster"),
                Requests.text(context, "state"),
                Requests.text(context, "outcome"),
                Requests.labels(context));
    }

    private static int day(Context context, String parameter, int unset) {
        String date = Requests.text(context, parameter);
        try {
            return date.isEmpty()
                    ? unset
                    : (int) Math.max(
                            0,
                            Math.min(
                                    HeldByDay.dayOf(Long.MAX_VALUE),
                                    LocalDate.parse(date).toEpochDay()));
        } catch (DateTimeParseException e) {
            throw new BadRequestResponse(parameter + " must be a day such as 2030-01-31");
        }
    }

    void error(Context context, String message) {
        // Whoever has not logged in learns nothing of the service's state.
        Frame frame = new Frame(root(context), System.currentTimeMillis(), null, Map.of());
        context.contentType(HTML)
                .result(Pages.error(frame, context.statusCode(), message).getBytes(UTF_8));
    }

    private Frame frame(Context context) {
        return new Frame(
                root(context),
                System.currentTimeMillis(),
                processing.trouble().orElse(null),
                fleet.watches().failing());
    }

    /** Links are relative, so that a proxy may serve the pages under any path. */
    private static String root(Context context) {
        int depth = (int) context.path().chars().filter(letter -> letter == '/').count() - 1;
        return depth <= 0 ? "./" : "../".repeat(depth);
    }
}
