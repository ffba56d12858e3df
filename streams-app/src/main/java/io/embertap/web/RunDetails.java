package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.fleet.Fleet;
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
        return find(context, "", this::detail, fetched -> () -> Json.read(fetched, AppDetail.class));
    }

    /** Passes on another replica's answer as it is, since that replica may be of a later release. */
    ReadBudget.Work<byte[]> json(Context context) throws InterruptedException {
        return find(context, "", profile -> Json.bytes(detail(profile)), fetched -> () -> fetched);
    }

    private AppDetail detail(StoredProfile profile) {
        return AppDetail.of(profile, fleet.findingsOf(profile.run().runId), null);
    }

    /** Gives the folded stacks of the flame graph that the path names. */
    ReadBudget.Work<byte[]> stacks(Context context) throws InterruptedException {
        String graph = context.pathParam("graph");
        if (!graph.matches(Flames.DRIVER + "|\\d{1,10}")) {
            throw new BadRequestResponse("a flame graph is named by its stage's id, or " + Flames.DRIVER);
        }
        return find(
                context,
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
            Context context, String below, Function<StoredProfile, T> view, Function<byte[], ReadBudget.Work<T>> decode)
            throws InterruptedException {
        String id = context.pathParam("id");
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
