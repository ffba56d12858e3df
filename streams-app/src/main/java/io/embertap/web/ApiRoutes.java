package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.Evidence;
import io.embertap.finding.Finding;
import io.embertap.profile.RunProfile;
import io.embertap.view.AppSummary;
import io.embertap.view.Fleet;
import io.embertap.view.Json;
import io.embertap.view.Listing;
import io.embertap.view.Processing;
import io.embertap.view.Processing.Lookup;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The routes under {@code /api/v1}. */
final class ApiRoutes {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;
    private static final Pattern CURSOR = Pattern.compile("(\\d{19,20}-.+)?");

    private final Fleet fleet;
    private final Processing processing;
    private final OwnerClient owners = new OwnerClient();

    ApiRoutes(Fleet fleet, Processing processing) {
        this.fleet = fleet;
        this.processing = processing;
    }

    void apps(Context context) {
        Predicate<AppSummary> inCluster = equalTo(context, "cluster", AppSummary::cluster);
        page(
                context,
                "apps",
                loaded().apps(),
                inCluster.and(inState(context, RunProfile.State.values(), AppSummary::state)));
    }

    void findings(Context context) {
        Predicate<Finding> inCluster = equalTo(context, "cluster", Finding::cluster);
        page(
                context,
                "findings",
                loaded().findings(),
                inCluster
                        .and(equalTo(context, "type", Finding::type))
                        .and(inState(context, Finding.State.values(), Finding::state)));
    }

    void app(Context context) throws InterruptedException {
        String id = context.pathParam("id");
        String runId = loaded().find(id).orElseThrow(() -> unknown(id)).runId();
        Lookup lookup = processing.lookUp(runId, fleet.findingsOf(runId));
        if (lookup instanceof Lookup.Here here) {
            json(context, Json.bytes(here.detail()));
        } else if (lookup instanceof Lookup.Elsewhere owner && context.header(OwnerClient.FORWARDED) == null) {
            json(context, owners.detail(owner, runId));
        } else if (lookup instanceof Lookup.Unknown) {
            throw unknown(id);
        } else {
            throw new ServiceUnavailableResponse("the run's partition is moving between replicas; try again");
        }
    }

    private static NotFoundResponse unknown(String id) {
        return new NotFoundResponse("no run has the run id or app id " + id);
    }

    private Fleet loaded() {
        if (!fleet.loaded()) {
            throw new ServiceUnavailableResponse("the service is starting; try again");
        }
        return fleet;
    }

    private static <T> void page(Context context, String name, Listing<T> listing, Predicate<T> filter) {
        String limit = requireNonNullElse(context.queryParam("limit"), String.valueOf(DEFAULT_LIMIT));
        if (!limit.matches("[1-9]\\d{0,3}") || Integer.parseInt(limit) > MAX_LIMIT) {
            throw new BadRequestResponse("limit must be a number from 1 to " + MAX_LIMIT);
        }
        String cursor = requireNonNullElse(context.queryParam("cursor"), "");
        if (!CURSOR.matcher(cursor).matches()) {
            throw new BadRequestResponse("cursor must be the nextCursor of an earlier page");
        }
        Listing.Page<T> page = listing.page(filter, cursor, Integer.parseInt(limit));
        json(
                context,
                Json.bytes(new Evidence()
                        .with(name, page.items())
                        .with("nextCursor", page.next())
                        .build()));
    }

    private static <T> Predicate<T> equalTo(Context context, String parameter, Function<T, String> field) {
        String wanted = context.queryParam(parameter);
        return item -> wanted == null || wanted.equals(field.apply(item));
    }

    private static <T, S extends Enum<S>> Predicate<T> inState(Context context, S[] states, Function<T, S> field) {
        List<String> names = Arrays.stream(states).map(Labels::valueOf).toList();
        String wanted = context.queryParam("state");
        if (wanted != null && !names.contains(wanted)) {
            throw new BadRequestResponse("state must be one of " + String.join(", ", names));
        }
        return equalTo(context, "state", item -> Labels.valueOf(field.apply(item)));
    }

    private static void json(Context context, byte[] body) {
        context.contentType(ContentType.APPLICATION_JSON).result(body);
    }
}
