package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.page.Gzip;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.IOException;

/** Makes and sends answers within a {@link ReadBudget}. Compressing counts as making, and sending holds no worker. */
final class Answers {
    static final String JSON = "application/json";
    static final String TEXT = "text/plain; charset=utf-8";

    private final ReadBudget budget = new ReadBudget();

    /** Does what costs this replica nothing, such as asking another, and returns the rest of the work. */
    interface Route {
        ReadBudget.Work<byte[]> prepare(Context context) throws IOException, InterruptedException;
    }

    Handler of(String contentType, Route route) {
        return context -> budget.admit(() -> send(context, contentType, route.prepare(context)));
    }

    private Context send(Context context, String contentType, ReadBudget.Work<byte[]> work)
            throws IOException, InterruptedException {
        boolean gzip = requireNonNullElse(context.header("Accept-Encoding"), "").contains("gzip");
        byte[] body = budget.make(
                gzip + " " + context.path() + "?" + context.queryString(),
                () -> gzip ? Gzip.of(work.run()) : work.run());
        context.contentType(contentType).header("Vary", "Accept-Encoding");
        if (gzip) {
            context.header("Content-Encoding", "gzip");
        }
        context.res().setContentLength(body.length);
        context.res().getOutputStream().write(body);
        return context;
    }
}
