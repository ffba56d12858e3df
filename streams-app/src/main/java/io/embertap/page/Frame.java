package io.embertap.page;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds a page.
 *
 * @param root the relative address of the fleet's page, or null in a file that has no service behind it
 * @param trouble why the service is not processing, if it is not
 * @param failingWatches their states, by cluster
 */
public record Frame(
        @Nullable String root, long now, @Nullable String trouble, Map<String, String> failingWatches) {
    public static final Frame FILE = new Frame(null, 0, null, Map.of());

    public boolean served() {
        return root != null;
    }

    public String app(String runId) {
        return root + "apps/" + PageFormat.inUrl(runId);
    }

    public String finding(String id) {
        return root + "findings/" + PageFormat.inUrl(id);
    }

    /** In a file, the query's section. */
    public String query(String runId, long sqlId) {
        return served() ? app(runId) + "/queries/" + sqlId : "#query-" + sqlId;
    }

    public String workload(String id) {
        return root + "workloads/" + PageFormat.inUrl(id);
    }

    public String cluster(String name) {
        return root + "clusters/" + PageFormat.inUrl(name);
    }

    public String comparison(String runId) {
        return new Address(root + "compare").with("b", runId).toString();
    }

    public String fleet(FleetFilter filter) {
        return filter.at(root + "").toString();
    }

    public String ago(long time) {
        return now - time < 5000 ? "just now" : PageFormat.duration(now - time) + " ago";
    }
}
