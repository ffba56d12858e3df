package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.api.QueryDetail;
import io.embertap.compare.RunComparison;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.FleetWorkloads;
import io.embertap.fleet.Processing;
import io.embertap.profile.Flames;
import io.embertap.protocol.StackSamples;
import io.embertap.protocol.StackTree;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds a run in full, on this replica or on the one that owns it. */
final class RunDetails {
    private static final Pattern RUN_ID = Pattern.compile("[\\w-]{1,64}-[0-9a-f]{12}");

    private final Fleet fleet;
    private final Processing processing;
    private final OwnerClient owners;

    RunDetails(Fleet fleet, Processing processing, Login login) {
        this.fleet = fleet;
        this.processing = processing;
        owners = new OwnerClient(login);
    }

    /** Gives the run that the request's path names. */
    ReadBudget.Work<AppDetail> of(Context context) throws InterruptedException {
        return of(context, context.pathParam("id"));
    }

    private ReadBudget.Work<AppDetail> of(Context context, String id) throws InterruptedException {
        return find(context, id, "", this::detail, fetched -> () -> Json.read(fetched, AppDetail.class));
    }

    ReadBudget.Work<QueryDetail> query(Context context) throws InterruptedException {
        String sqlId = context.pathParam("sqlId");
        if (!sqlId.matches("\\d{1,18}")) {
            throw new BadRequestResponse("a query is named by its sqlId");
        }
        return find(
                context,
                context.pathParam("id"),
                "/queries/" + sqlId,
                profile -> QueryDetail.of(profile, Long.parseLong(sqlId))
                        .orElseThrow(() -> new NotFoundResponse("the run has no query " + sqlId + " among its latest")),
                fetched -> () -> Json.read(fetched, QueryDetail.class));
    }

    ReadBudget.Work<RunComparison> comparison(Context context) throws InterruptedException {
        String b = Requests.text(context, "b");
        String a = Requests.text(context, "a");
        if (b.isEmpty()) {
            throw new BadRequestResponse("b must be a run id or an app id");
        }
        ReadBudget.Work<AppDetail> before = of(context, a.isEmpty() ? usualBeside(b) : a);
        ReadBudget.Work<AppDetail> after = of(context, b);
        return () -> RunComparison.of(before.run(), after.run());
    }

    private String usualBeside(String id) {
        AppSummary run = Requests.loaded(fleet).find(id).orElseThrow(() -> unknown(id));
        return FleetWorkloads.usualBeside(fleet, run)
                .orElseThrow(() ->
                        new NotFoundResponse("no other good run of " + run.workload() + " is kept to compare it with"))
                .runId();
    }

    /** Passes on another replica's answer as it is, since that replica may be of a later release. */
    ReadBudget.Work<byte[]> json(Context context) throws InterruptedException {
        return find(
                context, context.pathParam("id"), "", profile -> Json.bytes(detail(profile)), fetched -> () -> fetched);
    }

    private AppDetail detail(StoredProfile profile) {
        return AppDetail.of(profile, fleet.findingsOf(profile.run().runId), null);
    }

    /** Gives the folded stacks of one of its flame graphs. */
    ReadBudget.Work<byte[]> stacks(Context context, String graph) throws InterruptedException {
        if (!graph.matches(Flames.DRIVER + "|\\d{1,10}")) {
            throw new BadRequestResponse("a flame graph is named by its stage's id, or " + Flames.DRIVER);
        }
        return find(
                context,
                context.pathParam("id"),
                "/flames/" + graph,
                profile -> {
                    StackSamples stacks = profile.stacks(graph);
                    if (stacks == null) {
                        throw new NotFoundResponse(
                                "the run has no flame graph " + graph + ". Its field flames lists them");
                    }
                    return StackTree.folded(stacks).getBytes(UTF_8);
                },
                fetched -> () -> fetched);
    }

    private <T> ReadBudget.Work<T> find(
            Context context,
            String id,
            String below,
            Function<StoredProfile, T> view,
            Function<byte[], ReadBudget.Work<T>> decode)
            throws InterruptedException {
        String runId = Requests.loaded(fleet)
                .find(id)
                .map(AppSummary::runId)
                // A run that has left the list is still stored.
                .or(() -> Optional.of(id).filter(RUN_ID.asMatchPredicate()))
                .orElseThrow(() -> unknown(id));
        if (context.header(OwnerClient.FORWARDED) == null
                && processing.lookUp(runId, profile -> true) instanceof Processing.Lookup.Elsewhere<Boolean> owner) {
            return decode.apply(owners.detail(owner, runId + below));
        }
        return () -> {
            Processing.Lookup<T> lookup = processing.lookUp(runId, view);
            if (lookup instanceof Processing.Lookup.Here<T> here) {
                return here.detail();
            } else if (lookup instanceof Processing.Lookup.Unknown) {
                throw unknown(id);
            }
            throw new ServiceUnavailableResponse("the run's partition is moving between replicas; try again");
        };
    }

    private static NotFoundResponse unknown(String id) {
        return new NotFoundResponse("no run has the run id or app id " + id);
    }
}
