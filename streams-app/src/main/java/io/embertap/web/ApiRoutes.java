package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Listing;
import io.embertap.page.PageFormat;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /api/v1} that are answered from the fleet. */
final class ApiRoutes {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;

    private final Fleet fleet;

    ApiRoutes(Fleet fleet) {
        this.fleet = fleet;
    }

    byte[] apps(Context context) {
        Predicate<AppSummary> inCluster = equalTo(context, "cluster", AppSummary::cluster);
        return page(
                context,
                "apps",
                Requests.loaded(fleet).apps(),
                inCluster
                        .and(oneOf(context, "state", RunProfile.State.values(), AppSummary::state))
                        .and(oneOf(context, "outcome", RunOutcome.values(), AppSummary::outcome))
                        .and(equalTo(context, "launchId", AppSummary::launchId)));
    }

    byte[] findings(Context context) {
        Predicate<Finding> inCluster = equalTo(context, "cluster", Finding::cluster);
        return page(
                context,
                "findings",
                Requests.loaded(fleet).findings(),
                inCluster
                        .and(equalTo(context, "type", Finding::type))
                        .and(oneOf(context, "state", Finding.State.values(), Finding::state)));
    }

    byte[] finding(Context context) {
        return Json.bytes(Requests.finding(fleet, context));
    }

    private static <T> byte[] page(Context context, String name, Listing<T> listing, Predicate<T> filter) {
        String limit = requireNonNullElse(context.queryParam("limit"), String.valueOf(DEFAULT_LIMIT));
        if (!limit.matches("[1-9]\\d{0,3}") || Integer.parseInt(limit) > MAX_LIMIT) {
            throw new BadRequestResponse("limit must be a number from 1 to " + MAX_LIMIT);
        }
        Listing.Page<T> page = listing.page(filter, Requests.cursor(context), Integer.parseInt(limit));
        Map<String, @Nullable Object> answer = new LinkedHashMap<>(Map.of(name, page.items()));
        answer.put("nextCursor", page.next());
        return Json.bytes(answer);
    }

    private static <T> Predicate<T> equalTo(Context context, String parameter, Function<T, @Nullable String> field) {
        String wanted = context.queryParam(parameter);
        return item -> wanted == null || wanted.equals(field.apply(item));
    }

    private static <T, S extends Enum<S>> Predicate<T> oneOf(
            Context context, String parameter, S[] choices, Function<T, @Nullable S> field) {
        List<String> names = Arrays.stream(choices).map(PageFormat::word).toList();
        String wanted = context.queryParam(parameter);
        if (wanted != null && !names.contains(wanted)) {
            throw new BadRequestResponse(parameter + " must be one of " + String.join(", ", names));
        }
        return equalTo(
                context,
                parameter,
                item -> Optional.ofNullable(field.apply(item))
                        .map(PageFormat::word)
                        .orElse(null));
    }
}
