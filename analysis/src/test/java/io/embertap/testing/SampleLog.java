package io.embertap.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The lines of a small event log: two overlapping jobs of one query, with three tasks each. */
public final class SampleLog {
    public static final long START = 1_700_000_000_000L;
    public static final int TASKS = 6;

    private SampleLog() {}

    public static List<String> lines(String appId) {
        List<String> lines = new ArrayList<>();
        add(lines, "LogStart", "'Spark Version':'3.5.1'");
        add(
                lines,
                "EnvironmentUpdate",
                "'Spark Properties':{'spark.embertap.cluster':'prod','spark.my.password':'hunter2-x'}");
        add(lines, "ApplicationStart", "'App Name':'Größe, =1+1','App ID':'%s','Timestamp':%d", appId, START);
        add(
                lines,
                "ExecutorAdded",
                "'Timestamp':%d,'Executor ID':'1','Executor Info':{'Host':'node-a','Total Cores':4}",
                START + 500);
        add(
                lines,
                "SQLExecutionStart",
                "'executionId':0,'description':'=cmd() hunter2-x','time':%d,'sparkPlanInfo':{'nodeName':'Scan parquet ','simpleString':'','children':[],"
                        + "'metadata':{'Location':'InMemoryFileIndex(1 paths)[s3://lake/orders]'},'metrics':[{'name':'scan time','accumulatorId':7,'metricType':'timing'}]}",
                START + 900);
        for (int job = 0; job < 2; job++) {
            long time = START + 1000 + job * 1000L;
            add(
                    lines,
                    "JobStart",
                    "'Job ID':%d,'Submission Time':%d,'Stage IDs':[%d],'Properties':{'spark.sql.execution.id':'0'}",
                    job,
                    time,
                    job);
            add(
                    lines,
                    "StageSubmitted",
                    "'Stage Info':{'Stage ID':%d,'Stage Attempt ID':0,'Number of Tasks':3,'Submission Time':%d}",
                    job,
                    time);
        }
        for (int task = 0; task < TASKS; task++) {
            add(
                    lines,
                    "TaskEnd",
                    "'Stage ID':%d,'Stage Attempt ID':0,'Task End Reason':{'Reason':'Success'},'Task Info':{'Task ID':%d,'Launch Time':%d,'Executor ID':'1','Finish Time':%d,"
                            + "'Accumulables':[{'ID':7,'Name':'scan time','Update':'5'},{'ID':8,'Name':'gpuSemaphoreWait','Update':'00:00:00.010'}]},'Task Metrics':{'Executor Run Time':100}",
                    task / 3,
                    task,
                    START + 2000,
                    START + 3000);
        }
        for (int job = 0; job < 2; job++) {
            long time = START + 4000 + job * 1000L;
            add(
                    lines,
                    "StageCompleted",
                    "'Stage Info':{'Stage ID':%d,'Stage Attempt ID':0,'Number of Tasks':3,'Completion Time':%d,'Accumulables':[{'ID':7,'Value':'%d'}]}",
                    job,
                    time,
                    15 + 15 * job);
            add(lines, "JobEnd", "'Job ID':%d,'Completion Time':%d,'Job Result':{'Result':'JobSucceeded'}", job, time);
        }
        add(lines, "SQLExecutionEnd", "'executionId':0,'time':%d", START + 5100);
        add(lines, "ExecutorRemoved", "'Timestamp':%d,'Executor ID':'1','Removed Reason':'idle'", START + 5500);
        add(lines, "ApplicationEnd", "'Timestamp':%d", START + 6000);
        return lines;
    }

    public static byte[] bytes(List<String> lines) {
        return (String.join("\n", lines) + "\n").getBytes(UTF_8);
    }

    private static void add(List<String> lines, String event, String fields, Object... values) {
        lines.add(("{'Event':'SparkListener" + event + "'," + String.format(Locale.ROOT, fields, values) + "}")
                .replace('\'', '"'));
    }
}
