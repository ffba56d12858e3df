package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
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
}
