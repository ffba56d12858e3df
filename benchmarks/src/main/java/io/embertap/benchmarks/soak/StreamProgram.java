package io.embertap.benchmarks.soak;

import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import java.util.List;
import java.util.Random;

/** A streaming query whose input comes in bursts and lulls, and that a supervisor restarts when it fails. */
final class StreamProgram implements Program {
    private static final long TRIGGER_MS = 20_000;
    private static final long ROWS_PER_BATCH = 1000;

    /** Long enough for the query to count as one in service. */
    private static final long DIES_AFTER_MS = 11 * 60_000;

    private final Random random;
    private long lifeMs;
    private long startedAt;
    private long dueAt;
    private boolean running;
    private long batchId;
    private long batchStartedAt;
    private long backlog;
    private long watermark;

    StreamProgram(long lifeMs, Random random) {
        this.lifeMs = lifeMs;
        this.random = random;
    }

    @Override
    public boolean goOn(App app, long now) {
        if (batchStartedAt > 0) {
            app.listener().add(progress(app, now));
            batchStartedAt = 0;
        }
        startedAt = startedAt == 0 ? now : startedAt;
        if (now - startedAt > lifeMs) {
            end(app, false);
            return false;
        } else if (now < dueAt) {
            return true;
        } else if (!running) {
            StreamStart start = new StreamStart();
            start.queryId = "query";
            app.listener().add(start);
            running = true;
        }
        dueAt = now + TRIGGER_MS;
        if (app.fault == Fault.DEAD_STREAM && now - startedAt > DIES_AFTER_MS) {
            end(app, true);
            dueAt = Long.MAX_VALUE;
            lifeMs = now - startedAt + Soak.FAULT_MS;
        } else if (app.fault == null && random.nextInt(100) == 0) {
            end(app, true);
            dueAt = now + random.nextLong(300_000);
        } else if (app.fault == null && backlog == 0 && random.nextInt(40) == 0) {
            dueAt = now + random.nextLong(900_000);
        } else {
            batchStartedAt = now;
            app.scheduler().submit(List.of(new Shape.Stage(4, 2000)), false, now);
        }
        return true;
    }

    private StreamProgress progress(App app, long now) {
        long usual = app.fault == Fault.GROWING_BACKLOG ? 3 * ROWS_PER_BATCH : ROWS_PER_BATCH / 2;
        backlog += Math.round(usual * Math.exp(0.4 * random.nextGaussian()))
                + (random.nextInt(50) == 0 ? 8 * ROWS_PER_BATCH : 0);
        watermark = app.fault == Fault.STUCK_WATERMARK && batchId > 3 ? watermark : now;
        StreamProgress progress = new StreamProgress();
        progress.queryId = "query";
        progress.time = app.clock(batchStartedAt);
        progress.batchId = batchId++;
        progress.inputRows = Math.min(backlog, ROWS_PER_BATCH);
        progress.durationMs = now - batchStartedAt;
        backlog -= progress.inputRows;
        progress.backlog = backlog;
        progress.watermark = watermark;
        return progress;
    }

    private void end(App app, boolean failed) {
        if (running) {
            StreamEnd end = new StreamEnd();
            end.queryId = "query";
            end.failed = failed;
            app.listener().add(end);
        }
        running = false;
    }
}
