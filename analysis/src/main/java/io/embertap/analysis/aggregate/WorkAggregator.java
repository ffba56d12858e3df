package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.profile.JobProfile;
import io.embertap.profile.QueryFacts;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.Status;
import io.embertap.profile.StreamProfile;
import io.embertap.profile.StreamTrend;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps a run's latest jobs, SQL executions and streaming queries. The end of one that is not kept changes no row. */
final class WorkAggregator {
    private final Transaction rows;
    private final RunProfile run;

    WorkAggregator(Transaction rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
    }

    void jobStart(JobStart event) {
        run.jobs.started++;
        JobProfile job = open(RunTables.JOB, Table.sortable(event.jobId), JobProfile::new);
        job.jobId = event.jobId;
        job.description = event.description;
        job.sqlId = event.sqlId;
        job.stageIds = event.stageIds;
        job.submissionTime = event.time;
    }

    void jobEnd(JobEnd event) {
        run.jobs.end(event.failed);
        update(RunTables.JOB, Table.sortable(event.jobId), job -> {
            job.status = Status.ofEnd(event.failed);
            job.completionTime = Math.max(job.submissionTime, event.time);
            job.error = event.error;
        });
    }

    void sqlStart(SqlStart event) {
        SqlProfile sql = open(RunTables.SQL, Table.sortable(event.sqlId), SqlProfile::new);
        sql.sqlId = event.sqlId;
        sql.description = event.description;
        sql.callSite = event.callSite;
        sql.settings = event.settings;
        sql.plan = event.plan;
        sql.planTruncated = event.planTruncated;
        sql.submissionTime = event.time;
    }

    void sqlEnd(SqlEnd event) {
        run.partitionSensitive |= Boolean.TRUE.equals(event.partitionSensitive);
        update(RunTables.SQL, Table.sortable(event.sqlId), sql -> {
            sql.status = Status.ofEnd(event.failed);
            sql.completionTime = Math.max(sql.submissionTime, event.time);
            sql.error = event.error;
        });
    }

    void sqlCosts(SqlCosts event) {
        rows.edit(RunTables.QUERY_FACTS, run.runId, QueryFacts::new).add(event);
        run.changedSinceAdvice = true;
        update(RunTables.SQL, Table.sortable(event.sqlId), sql -> {
            sql.operators = event.operators;
            sql.finalPlan = event.plan;
            sql.finalPlanTruncated = event.planTruncated;
            sql.dataSources = event.dataSources;
        });
    }

    void streamStart(StreamStart event) {
        StreamProfile stream = stream(event.queryId);
        stream.name = event.name;
        stream.status = Status.RUNNING;
        stream.error = null;
        stream.lastProgress = null;
        stream.trend = new StreamTrend();
        stream.startTime = run.appTime;
        stream.startOrder = ++run.streamEvents;
        stream.firstOrder = stream.firstOrder == 0 ? stream.startOrder : stream.firstOrder;
        run.runningStreams++;
    }

    void streamProgress(StreamProgress event) {
        StreamProfile stream = stream(event.queryId);
        // Before Spark 3.5, an idle query repeats the number of the batch that it waits to run.
        if (stream.lastProgress == null || stream.lastProgress.batchId != event.batchId) {
            stream.batches++;
        }
        stream.inputRows += event.inputRows;
        stream.trend.add(event, stream.lastProgress, event.time == null ? run.appTime : event.time);
        stream.lastProgress = event;
        stream.remember(event, event.time == null ? run.appTime : event.time);
    }

    void streamEnd(StreamEnd event) {
        StreamProfile stream = stream(event.queryId);
        stream.status = event.failed ? Status.FAILED : Status.ENDED;
        stream.endTime = run.appTime;
        stream.endOrder = ++run.streamEvents;
        run.runningStreams = Math.max(0, run.runningStreams - 1);
        stream.error = event.error;
    }

    private StreamProfile stream(String queryId) {
        StreamProfile stream = open(RunTables.STREAM, Table.segment(queryId), StreamProfile::new);
        stream.queryId = queryId;
        return stream;
    }

    private <T> T open(Table<T> table, String id, Supplier<T> blank) {
        String key = run.runId + "/" + id;
        if (rows.get(table, key) == null) {
            RecentRows.admitAndEvict(rows, run, table, key);
        }
        return rows.edit(table, key, blank);
    }

    private <T> void update(Table<T> table, String id, Consumer<T> change) {
        String key = run.runId + "/" + id;
        T row = rows.get(table, key);
        if (row != null) {
            change.accept(rows.put(table, key, row));
        }
    }
}
