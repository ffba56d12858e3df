package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.ClusterDetail;
import io.embertap.api.WorkloadDetail;
import io.embertap.finding.Finding;
import io.embertap.finding.Words;
import io.embertap.fleet.CostQuery;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.FleetWorkloads;
import io.embertap.fleet.RunOrder;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the API and the pages read from a request alike. */
final class Requests {
    private static final Pattern CURSOR = Pattern.compile("(\\d{19,20}-.+)?");

    private Requests() {}

    static Fleet loaded(Fleet fleet) {
        if (!fleet.loaded()) {
            throw new ServiceUnavailableResponse("the service is starting; try again");
        }
        return fleet;
    }

    static ClusterDetail cluster(Fleet fleet, Context context) {
        String name = context.pathParam("name");
        return loaded(fleet)
                .watches()
                .get(name)
                .orElseThrow(() -> new NotFoundResponse("there is no watched cluster " + name));
    }

    static Finding finding(Fleet fleet, Context context) {
        String id = context.pathParam("id");
        return loaded(fleet).findings().get(id).orElseThrow(() -> new NotFoundResponse("no finding has the id " + id));
    }

    static String cursor(Context context) {
        String cursor = requireNonNullElse(context.queryParam("cursor"), "");
        if (!CURSOR.matcher(cursor).matches()) {
            throw new BadRequestResponse("cursor must be the nextCursor of an earlier page");
        }
        return cursor;
    }

    static String text(Context context, String parameter) {
        return requireNonNullElse(context.queryParam(parameter), "").strip();
    }

    static <S extends Enum<S>> Optional<S> choice(Context context, String parameter, S[] choices) {
        List<String> names = Words.constants(List.of(choices));
        String wanted = context.queryParam(parameter);
        if (wanted != null && !names.contains(wanted)) {
            throw new BadRequestResponse(parameter + " must be one of " + String.join(", ", names));
        }
        return Optional.ofNullable(wanted).map(name -> choices[names.indexOf(name)]);
    }

    static RunOrder order(Context context) {
        return choice(context, "sort", RunOrder.values()).orElse(RunOrder.START);
    }

    /** A form sends an empty one where none was chosen. */
    static List<String> labels(Context context) {
        List<String> labels = context.queryParams("label").stream()
                .filter(label -> !label.isEmpty())
                .distinct()
                .toList();
        if (labels.stream().anyMatch(label -> label.indexOf('=') < 1)) {
            throw new BadRequestResponse("label must be a name and a value, such as team=ads");
        }
        return labels;
    }

    static CostQuery costs(Context context, int firstDay, int lastDay) {
        String by = requireNonNullElse(context.queryParam("by"), CostQuery.WORKLOAD);
        if (!CostQuery.isGrouping(by)) {
            throw new BadRequestResponse("by must be workload, cluster or label.NAME, such as label.team");
        }
        return new CostQuery(by, firstDay, lastDay, text(context, "cluster"), labels(context));
    }

    static FleetWorkloads workloads(Fleet fleet) {
        return new FleetWorkloads(loaded(fleet), System.currentTimeMillis());
    }

    static WorkloadDetail workload(Fleet fleet, Context context) {
        String id = context.pathParam("id");
        return workloads(fleet)
                .find(id)
                .orElseThrow(() -> new NotFoundResponse("no workload has the id or name " + id));
    }
}
