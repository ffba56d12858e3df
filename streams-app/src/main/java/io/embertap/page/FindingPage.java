package io.embertap.page;

import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A finding with its apps. */
public final class FindingPage {
    private static final int MAX_APPS = 50;

    public final Finding finding;
    public final List<InvolvedApp> apps;
    public final @Nullable DeadlockDrawing drawing;

    /** An app of the finding. One without the listener, or that has expired, has no summary. */
    public record InvolvedApp(
            String appId, @Nullable AppSummary summary, boolean victim, List<LinkTemplate.Link> links) {}

    public FindingPage(Finding finding, Fleet fleet, List<LinkTemplate> templates) {
        this.finding = finding;
        Map<String, AppSummary> runs = new HashMap<>();
        fleet.appsOf(finding).forEach(app -> runs.put(app.appId(), app));
        List<String> victims = Objects.requireNonNullElse(finding.victims(), List.of());
        apps = finding.appIds().stream()
                .limit(MAX_APPS)
                .map(appId -> {
                    AppSummary run = runs.get(appId);
                    return new InvolvedApp(
                            appId,
                            run,
                            victims.contains(appId),
                            run == null ? List.of() : LinkTemplate.of(templates, run));
                })
                .toList();
        drawing = finding.is(FindingType.SCHEDULING_DEADLOCK)
                ? DeadlockDrawing.of(finding.cluster(), Json.read(finding.evidence(), DeadlockEvidence.class), victims)
                : null;
    }

    /** Whether it sets a run against its history. */
    public boolean compares() {
        return finding.is(FindingType.RUN_REGRESSION) || finding.is(FindingType.OUTPUT_COLLAPSED);
    }

    /** Says how a resolved finding ended. */
    public String ending() {
        String after = PageFormat.duration(
                Objects.requireNonNullElse(finding.resolvedAt(), finding.firedAt()) - finding.firedAt());
        if (finding.resolution() == null) {
            return "It stopped firing after " + after + ".";
        }
        return switch (finding.resolution()) {
            case CLEARED -> "It cleared after " + after + ".";
            case EXPIRED -> "It expired after " + after + ". Nothing shows that it was put right.";
            case APP_ENDED ->
                "It stopped firing after " + after + ", because its app ended. Nothing shows that it was put right.";
        };
    }
}
