package io.embertap.harness;

import static java.util.Objects.requireNonNull;

import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.Confidence;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.finding.Finding;
import io.embertap.profile.RunProfile;
import io.embertap.service.Service;
import java.io.IOException;
import java.util.Optional;

/** The demo's five scenes. Each only runs Spark and waits: what is found is up to the service. */
final class Scenes {
    private final DemoJobs jobs;
    private final Service service;
    private final Narrator narrator;

    Scenes(DemoJobs jobs, Service service, Narrator narrator) {
        this.jobs = jobs;
        this.service = service;
        this.narrator = narrator;
    }

    void healthy() throws IOException, InterruptedException {
        narrator.chapter("1. A healthy job", "A join and an aggregation, with shuffle checks on.");
        Optional<AppSummary> ended = run(jobs.healthy());
        if (ended.isPresent()) {
            AppSummary app = ended.get();
            if (narrator.expect(
                    "no finding or advice for a healthy job",
                    service.fleet().findingsOf(app.runId()).isEmpty() && !narrator.tellAdvice(app))) {
                narrator.say("> Nothing to report: " + app.totals().succeeded() + " tasks ran, and "
                        + app.shuffleChecks().verified() + " shuffle reads matched what was written.");
            }
        }
    }

    void deadlock(StandaloneCluster cluster) throws IOException, InterruptedException {
        narrator.chapter(
                "2. A scheduling deadlock",
                "Two jobs go to a standalone cluster with 3 cores. Each driver takes 1 core and then waits for a 2-core"
                        + " executor. Spark itself would let them wait for ever.");
        jobs.deadlock(cluster);
        if (!narrator.await(
                "a confirmed scheduling deadlock", () -> confirmedDeadlock().isPresent())) {
            return;
        }
        Finding deadlock = confirmedDeadlock().orElseThrow();
        String command = requireNonNull(
                        Json.read(deadlock.evidence(), DeadlockEvidence.class).commands())
                .get(0);
        narrator.say("The demo now runs that very command.");
        jobs.follow(command);
        narrator.await(
                "the deadlock's resolution", () -> found(FindingType.SCHEDULING_DEADLOCK, Finding.State.RESOLVED));
        if (narrator.await(
                "the end of " + DemoJobs.SURVIVOR,
                () -> ended(DemoJobs.SURVIVOR).isPresent())) {
            narrator.say(DemoJobs.SURVIVOR + " got its executor and finished.");
        }
    }

    void corruption() throws IOException, InterruptedException {
        narrator.chapter(
                "3. A wrong answer",
                "A job adds up some payments twice. In between, it zeroes four bytes of its shuffle file, as a failing disk"
                        + " might. No task fails, and no count or size changes.");
        run(jobs.corrupted());
        narrator.await("a shuffle corruption", () -> found(FindingType.SHUFFLE_CORRUPTION, Finding.State.FIRING));
    }

    void mistuned() throws IOException, InterruptedException {
        narrator.chapter(
                "4. A mistuned job", "A small aggregation, with 1,000 shuffle partitions and adaptive execution off.");
        Optional<AppSummary> ended = run(jobs.mistuned());
        if (ended.isPresent()) {
            narrator.expect("a recommendation", narrator.tellAdvice(ended.get()));
        }
    }

    void failing() throws IOException, InterruptedException {
        narrator.chapter(
                "5. A failed job", "One order in a thousand has a currency that the job's own function does not know.");
        narrator.say("The job exits with " + jobs.exitCodeOf(jobs.failing()) + ".");
        if (narrator.await("a failed run", () -> found(FindingType.RUN_FAILED, Finding.State.FIRING))) {
            narrator.expect(
                    "the line that failed",
                    ended(jobs.failing().name).filter(narrator::tellFailure).isPresent());
        }
    }

    private Optional<Finding> confirmedDeadlock() {
        return service
                .fleet()
                .findings()
                .all(finding ->
                        finding.is(FindingType.SCHEDULING_DEADLOCK) && finding.confidence() == Confidence.CONFIRMED)
                .stream()
                .findFirst();
    }

    private Optional<AppSummary> run(ExampleJob job) throws IOException, InterruptedException {
        jobs.run(job).lines().forEach(line -> narrator.say("The job prints: " + line));
        narrator.await("the end of " + job.name, () -> ended(job.name).isPresent());
        return ended(job.name);
    }

    private Optional<AppSummary> ended(String name) {
        return service
                .fleet()
                .apps()
                .all(app -> app.name().equals(name) && app.state() == RunProfile.State.ENDED && app.outcome() != null)
                .stream()
                .findFirst();
    }

    private boolean found(FindingType type, Finding.State state) {
        return !service.fleet()
                .findings()
                .all(finding -> finding.is(type) && finding.state() == state)
                .isEmpty();
    }
}
