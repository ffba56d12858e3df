package io.embertap.fleet;

import io.embertap.api.AppSummary;
import io.embertap.cost.Prices;
import io.embertap.finding.Finding;
import io.embertap.profile.RunProfile;
import io.embertap.tuning.loop.Bounds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The runs' summaries, the findings and the costs, from the compacted topics. Each replica has a copy, in which its own runs are ahead. */
public final class Fleet {

    /** Further back than this, it is the broker's clock that has been set back. */
    private static final long MAX_BEHIND_MS = 60_000;

    private final Listing<AppSummary> apps;
    private final Listing<Finding> findings;
    private final Accounts accounts;
    private final Tunings tunings;
    private final Watches watches = new Watches();
    private volatile boolean loaded;

    /** Keeps so many runs that no longer run, and as many resolved findings. */
    public Fleet(int maxFinished, Prices prices, Bounds bounds) {
        tunings = new Tunings(bounds);
        accounts = new Accounts(prices, tunings);
        apps = new Listing<>(
                // A driver's clock may be far ahead, and its run must not stay the newest.
                app -> Slice.greatestFirst(Math.min(app.startTime(), app.heardAt())) + "-" + app.runId(),
                app -> app.state() == RunProfile.State.RUNNING ? null : app.heardAt(),
                maxFinished);
        findings = new Listing<>(
                finding -> (finding.state() == Finding.State.FIRING ? "0" : "1")
                        + Slice.greatestFirst(finding.firedAt()) + "-" + finding.id(),
                Finding::resolvedAt,
                maxFinished);
    }

    /** By run id, newest first. */
    public Listing<AppSummary> apps() {
        return apps;
    }

    /** Takes a record of the profiles topic. It can be behind what this replica knows of its own runs. */
    public void published(String runId, @Nullable AppSummary app) {
        synchronized (apps) {
            if (app == null || !isBehind(app)) {
                apps.set(runId, app);
            }
        }
    }

    /** Takes the latest figures of one of this replica's own runs. Only the topic starts or ends a run. */
    public void refresh(AppSummary app) {
        synchronized (apps) {
            if (stillRunning(app).isPresent() && !isBehind(app)) {
                apps.set(app.runId(), app);
            }
        }
    }

    /** Also true while an aborted transaction is done again, when a counter must not seem to have been reset. */
    private boolean isBehind(AppSummary app) {
        long behindMs = stillRunning(app)
                .map(listed -> listed.heardAt() - app.heardAt())
                .orElse(0L);
        return behindMs > 0 && behindMs < MAX_BEHIND_MS;
    }

    private Optional<AppSummary> stillRunning(AppSummary app) {
        return apps.get(app.runId())
                .filter(listed ->
                        listed.state() == RunProfile.State.RUNNING && app.state() == RunProfile.State.RUNNING);
    }

    /** By id: the firing ones first, then newest first. */
    public Listing<Finding> findings() {
        return findings;
    }

    public Accounts accounts() {
        return accounts;
    }

    public Tunings tunings() {
        return tunings;
    }

    public Watches watches() {
        return watches;
    }

    /** Until the topics have been read through, a finding that was resolved long ago may show as firing. */
    public boolean loaded() {
        return loaded;
    }

    public void markLoaded() {
        loaded = true;
    }

    /** The run with this run id, or else the latest run with this app id. */
    public Optional<AppSummary> find(String id) {
        return apps.get(id)
                .or(() -> apps.all(app -> app.appId().equals(id)).stream().findFirst());
    }

    public List<Finding> findingsOf(String runId) {
        return findings.all(finding -> finding.runIds().contains(runId));
    }

    /** A finding's apps that are still kept. */
    public List<AppSummary> appsOf(Finding finding) {
        return finding.runIds().stream()
                .flatMap(runId -> apps.get(runId).stream())
                .toList();
    }

    /** Names the first few of a finding's apps. One that has no run here goes by its id. */
    public String appNames(Finding finding, int most) {
        Map<String, String> names = new HashMap<>();
        appsOf(finding).forEach(app -> names.put(app.appId(), app.name()));
        int rest = finding.appIds().size() - most;
        return finding.appIds().stream()
                        .limit(most)
                        .map(id -> names.getOrDefault(id, id))
                        .collect(Collectors.joining(", "))
                + (rest > 0 ? " and " + rest + " more" : "");
    }
}
