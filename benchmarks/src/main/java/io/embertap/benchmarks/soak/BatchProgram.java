package io.embertap.benchmarks.soak;

import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultDigest;
import java.util.Iterator;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Runs a shape's jobs one after the other. In a notebook someone thinks before each, and some cells fail. */
final class BatchProgram implements Program {
    private final Iterator<Shape.Job> jobs;
    private final boolean notebook;
    private final Random random;
    private Shape.@Nullable Job next;
    private long dueAt;
    private long queries;

    BatchProgram(Shape shape, boolean notebook, Random random) {
        jobs = shape.jobs().iterator();
        this.notebook = notebook;
        this.random = random;
    }

    @Override
    public boolean goOn(App app, long now) {
        if (dueAt == 0) {
            if (queries > 0 && !notebook) {
                app.listener().add(result(app, now));
            }
            next = jobs.hasNext() ? jobs.next() : null;
            dueAt = now
                    + (notebook
                            ? Math.round(-180_000 * Math.log(1 - random.nextDouble()))
                            : next == null ? 0 : next.pauseMs());
        }
        if (now < dueAt) {
            return true;
        } else if (next == null) {
            return false;
        }
        dueAt = 0;
        queries++;
        app.scheduler().submit(next.stages(), notebook && random.nextInt(5) == 0, now);
        return true;
    }

    /** Runs of one workload ask the same questions of the same input. */
    private QueryResult result(App app, long now) {
        QueryResult result = new QueryResult();
        result.sqlId = queries;
        result.time = app.clock(now);
        result.queryKey = app.info.workload + "/" + queries;
        result.inputKey = "input";
        result.digest = new ResultDigest();
        result.digest.rows = queries;
        result.digest.exact = result.queryKey.hashCode() + (app.fault == Fault.CHANGED_RESULT ? 1L : 0L);
        return result;
    }
}
