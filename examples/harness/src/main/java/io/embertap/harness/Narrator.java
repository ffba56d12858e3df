package io.embertap.harness;

import io.embertap.api.AppAdvice;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.finding.Finding;
import io.embertap.finding.Recommendation;
import io.embertap.fleet.Processing;
import io.embertap.service.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.commons.text.WordUtils;

/** Tells what the demo does, and what the service finds as it finds it. */
final class Narrator {
    private static final int WIDTH = 96;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Service service;
    private final Map<String, String> told = new HashMap<>();
    private final List<String> misses = new ArrayList<>();

    Narrator(Service service) {
        this.service = service;
    }

    void chapter(String title, String story) {
        System.out.println("\n" + title);
        say(story);
    }

    void say(String text) {
        text.lines().forEach(line -> System.out.println("   " + WordUtils.wrap(line, WIDTH, "\n   ", false)));
    }

    /** Reports changes of findings until something holds, and counts a miss if it does not come to. */
    boolean await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        boolean holds = condition.getAsBoolean();
        while (!holds && System.nanoTime() - deadline < 0) {
            tellFindings();
            Thread.sleep(200);
            holds = condition.getAsBoolean();
        }
        tellFindings();
        return expect(what, holds);
    }

    boolean expect(String what, boolean holds) {
        if (!holds) {
            misses.add(what);
            say("EXPECTED, BUT NOT SEEN: " + what);
        }
        return holds;
    }

    List<String> misses() {
        return misses;
    }

    void tellFindings() {
        for (Finding finding : service.fleet().findings().all(any -> true)) {
            String status = (finding.state() == Finding.State.FIRING
                    ? "FIRING   " + finding.type() + " (" + lower(finding.severity()) + ", "
                            + lower(finding.confidence()) + ")"
                    : "RESOLVED " + finding.type());
            String before = told.put(finding.id(), status);
            if (!status.equals(before)) {
                say("> " + status);
            }
            if (before == null || (!status.equals(before) && finding.state() == Finding.State.FIRING)) {
                say(finding.summary() + "\nRemedy: " + finding.remedy());
            }
        }
    }

    /** Returns whether there was any advice to tell. */
    boolean tellAdvice(AppSummary app) {
        if (!(service.processing().lookUp(app.runId(), AppAdvice::of)
                instanceof Processing.Lookup.Here<AppAdvice> here)) {
            return false;
        }
        List<Recommendation> recommendations = here.detail().recommendations();
        for (Recommendation advice : recommendations) {
            say("> RECOMMENDATION " + advice.property() + "="
                    + advice.recommended() + " (now "
                    + Objects.requireNonNullElse(advice.current(), "unset") + ")\n"
                    + advice.reason());
        }
        return !recommendations.isEmpty();
    }

    /** Returns whether the run's failure has a place in its code. */
    boolean tellFailure(AppSummary app) {
        if (service.processing().lookUp(app.runId(), profile -> AppDetail.of(profile, List.of(), null))
                        instanceof Processing.Lookup.Here<AppDetail> here
                && here.detail().failure() != null
                && here.detail().failure().location() != null) {
            say("Your code: " + here.detail().failure().location().inWords());
            return true;
        }
        return false;
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
