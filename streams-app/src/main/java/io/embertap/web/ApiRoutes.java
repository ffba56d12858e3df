package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.Costs;
import io.embertap.api.Json;
import io.embertap.api.Lists;
import io.embertap.api.WorkloadKey;
import io.embertap.api.WorkloadSummary;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.FleetWorkloads;
import io.embertap.fleet.Owners;
import io.embertap.fleet.Slice;
import io.embertap.page.FleetFilter;
import io.embertap.profile.HeldByDay;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import io.embertap.report.Csv;
import io.embertap.tuning.loop.LaunchIds;
import io.embertap.tuning.loop.WorkloadTuning;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The answers that a replica gives from its own copy of the fleet. */
final class ApiRoutes {
    private final Fleet fleet;

    ApiRoutes(Fleet fleet) {
        this.fleet = fleet;
    }

    byte[] apps(Context context) {
        List<String> labels = Requests.labels(context);
        Predicate<AppSummary> owned = app -> Owners.hasAll(app.labels(), labels);
        Slice<AppSummary> page = Requests.order(context)
                .page(
                        Requests.loaded(fleet),
                        owned.and(equalTo(context, "cluster", AppSummary::cluster))
                                .and(oneOf(context, "state", RunProfile.State.values(), AppSummary::state))
                                .and(oneOf(context, "outcome", RunOutcome.values(), AppSummary::outcome))
                                .and(equalTo(context, "workload", AppSummary::workload))
                                .and(equalTo(context, "launchId", AppSummary::launchId)),
                        Requests.cursor(context),
                        limit(context));
        return Json.bytes(new Lists.Apps(page.items(), page.total(), page.next()));
    }

    byte[] findings(Context context) {
        FleetFilter owners = new FleetFilter("", "", "", "", Requests.labels(context));
        Predicate<Finding> owned = finding -> owners.admits(finding, fleet);
        Slice<Finding> page = Requests.loaded(fleet)
                .findings()
                .page(
                        owned.and(equalTo(context, "cluster", Finding::cluster))
                                .and(equalTo(context, "type", Finding::type))
                                .and(oneOf(context, "severity", Severity.values(), Finding::severity))
                                .and(oneOf(context, "state", Finding.State.values(), Finding::state)),
                        Requests.cursor(context),
                        limit(context));
        return Json.bytes(new Lists.Findings(page.items(), page.total(), page.next()));
    }

    byte[] finding(Context context) {
        return Json.bytes(Requests.finding(fleet, context));
    }

    byte[] workloads(Context context) {
        List<String> labels = Requests.labels(context);
        Predicate<FleetWorkloads.Workload> owned = workload -> Owners.hasAll(workload.labels(), labels);
        Slice<WorkloadSummary> page = Requests.workloads(fleet)
                .page(
                        owned.and(equalTo(
                                context, "cluster", workload -> workload.key().cluster())),
                        Requests.cursor(context),
                        limit(context));
        return Json.bytes(new Lists.WorkloadList(page.items(), page.total(), page.next()));
    }

    byte[] workload(Context context) {
        return Json.bytes(Requests.workload(fleet, context));
    }

    byte[] tuning(Context context) {
        String workload = context.queryParam("workload");
        String program = LaunchIds.programOf(context.queryParam("launchId"));
        if (workload == null && program == null) {
            throw new BadRequestResponse("give a workload, or the launchId of a run");
        }
        // Making every workload's id takes a while, and a launch waits for this.
        boolean byId = workload != null && workload.matches("(.*-)?[0-9a-f]{12}");
        Predicate<WorkloadTuning> named =
                tuning -> (byId && WorkloadKey.of(tuning).id().equals(workload))
                        || tuning.name().equals(workload)
                        || (program != null && program.equals(LaunchIds.programOf(tuning.launchId())));
        return Json.bytes(new Lists.TuningList(Requests.loaded(fleet)
                .tunings()
                .find(named.and(equalTo(context, "cluster", WorkloadTuning::cluster))
                        .and(equalTo(context, "scope", tuning -> AffectedApp.scopeOf(tuning.labels()))))));
    }

    byte[] clusters(Context context) {
        return Json.bytes(new Lists.Clusters(Requests.loaded(fleet).watches().all()));
    }

    byte[] cluster(Context context) {
        return Json.bytes(Requests.cluster(fleet, context));
    }

    byte[] costs(Context context) {
        return Json.bytes(costs(context, limit(context)));
    }

    byte[] costsAsCsv(Context context) throws IOException {
        return Csv.of(
                List.of("key", "coreHours", "memoryGibHours", "gpuHours"),
                costs(context, Integer.MAX_VALUE).costs());
    }

    private Costs costs(Context context, int limit) {
        long from = time(context, "from", 0);
        long to = time(context, "to", Long.MAX_VALUE);
        if (to <= from) {
            throw new BadRequestResponse("to must be later than from");
        }
        return Requests.loaded(fleet)
                .accounts()
                .costs(Requests.costs(context, HeldByDay.dayOf(from), HeldByDay.dayOf(to - 1)), limit);
    }

    private static long time(Context context, String parameter, long unset) {
        String text = context.queryParam(parameter);
        if (text != null && !text.matches("\\d{1,18}")) {
            throw new BadRequestResponse(parameter + " must be a time in milliseconds since 1970");
        }
        return text == null ? unset : Long.parseLong(text);
    }

    private static int limit(Context context) {
        String limit =
                requireNonNullElse(context.queryParam("limit"), String.valueOf(ApiRoute.Parameter.DEFAULT_LIMIT));
        if (!limit.matches("[1-9]\\d{0,3}") || Integer.parseInt(limit) > ApiRoute.Parameter.MAX_LIMIT) {
            throw new BadRequestResponse("limit must be a number from 1 to " + ApiRoute.Parameter.MAX_LIMIT);
        }
        return Integer.parseInt(limit);
    }

    private static <T> Predicate<T> equalTo(Context context, String parameter, Function<T, @Nullable String> field) {
        String wanted = context.queryParam(parameter);
        return item -> wanted == null || wanted.equals(field.apply(item));
    }

    private static <T, S extends Enum<S>> Predicate<T> oneOf(
            Context context, String parameter, S[] choices, Function<T, @Nullable S> field) {
        Optional<S> wanted = Requests.choice(context, parameter, choices);
        return item -> wanted.isEmpty() || wanted.get().equals(field.apply(item));
    }
}
