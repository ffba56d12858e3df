package io.embertap.page;

import org.jspecify.annotations.Nullable;

/**
 * What surrounds a page.
 *
 * @param root the relative address of the fleet's page, or null in a file that has no service behind it
 * @param trouble why the service is not processing, if it is not
 */
public record Frame(
        @Nullable String root, long now, @Nullable String trouble) {
    public static final Frame FILE = new Frame(null, 0, null);

    public boolean served() {
        return root != null;
    }

    public String app(String runId) {
        return root + "apps/" + PageFormat.inUrl(runId);
    }

    public String finding(String id) {
        return root + "findings/" + PageFormat.inUrl(id);
    }

    public String fleet(FleetFilter filter) {
        return root + filter.query();
    }

    public String ago(long time) {
        return now - time < 5000 ? "just now" : PageFormat.duration(now - time) + " ago";
    }
}
