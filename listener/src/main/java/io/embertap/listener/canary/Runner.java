package io.embertap.listener.canary;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.link.Rehearsal;
import io.embertap.listener.result.PendingResults;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the canary's queries under a deadline. They have sessions and job tags of their own, so nothing that is switched
 * on or planted for them reaches other work in the same Spark.
 */
final class Runner implements Rehearsal, AutoCloseable {
    private static final String CANARY_TAG = "embertap-canary";
    private static final String TRIAL_TAG = "embertap-canary-trial";
    private static final int MIN_TASKS = 4;
    private static final int MAX_TASKS = 200;
    private static final long BUS_WAIT_MS = 60_000;
    private static final Pattern EXCHANGE = Pattern.compile("\\b(?!\\w*(?:Broadcast|Reused))\\w*Exchange\\w*");

    /** The operators that did the shuffling, which show whose shuffle was tested. */
    final Set<String> exchanges = new TreeSet<>();

    private final SparkContext context;
    private final Answers answers;
    private final AppLink link;
    private final TaggedWork trials = new TaggedWork(TRIAL_TAG);
    private final Observer observer = new Observer(new TaggedWork(CANARY_TAG), trials);
    private final Timer deadline = new Timer("embertap-canary-deadline", true);
    private volatile boolean late;
    private volatile boolean digestsShuffles;

    Runner(SparkContext context, long limitSeconds, Answers answers) {
        this.context = context;
        this.answers = answers;
        link = AppLink.of(context.conf());
        context.addJobTag(CANARY_TAG);
        if (!link.begin(this)) {
            deadline.cancel();
            context.removeJobTag(CANARY_TAG);
            throw new IllegalStateException("another canary is running in this Spark");
        }
        PendingResults.listen();
        context.addSparkListener(observer);
        TimerTask cancel = new TimerTask() {
            @Override
            public void run() {
                late = true;
                context.cancelJobsWithTag(CANARY_TAG);
            }
        };
        deadline.schedule(cancel, TimeUnit.SECONDS.toMillis(limitSeconds), 1000);
    }

    @Override
    public boolean owns(Object event) {
        return trials.owns(event);
    }

    @Override
    public boolean checksShuffle(boolean listenerRuns) {
        if (!context.getJobTags().contains(CANARY_TAG)) {
            return listenerRuns;
        }
        return digestsShuffles && (listenerRuns || context.getJobTags().contains(TRIAL_TAG));
    }

    void digestShuffles(boolean on) {
        digestsShuffles = on;
    }

    /** From here on, Embertap's listener sees nothing that this thread runs. */
    void beginTrials() {
        context.addJobTag(TRIAL_TAG);
    }

    /** A session with the cluster's settings, in which the result check and the seal are off. */
    SparkSession newSession() {
        SparkSession session = SparkSession.builder().getOrCreate().newSession();
        session.conf().set(ListenerKeys.RESULTS_ENABLED.key, "false");
        session.conf().set(ListenerKeys.SEAL_ENABLED.key, "false");
        return session;
    }

    /** Enough to reach every core of a cluster of ordinary size. It grows as executors join. */
    int tasks() {
        return Math.max(MIN_TASKS, Math.min(MAX_TASKS, context.defaultParallelism()));
    }

    /** Runs a query with no fault planted, and returns whether its answer is right. */
    boolean ask(SparkSession session, Probe probe, String circumstance) {
        return answers.note(probe.name + circumstance, probe.expected, answer(session, probe));
    }

    String answer(SparkSession session, Probe probe) {
        Dataset<Row> query = session.sql(probe.sql);
        List<Row> rows = query.collectAsList();
        // An adaptive plan prints its first draft too.
        String plan = query.queryExecution().executedPlan().toString().split("== Initial Plan ==", 2)[0];
        for (Matcher exchange = EXCHANGE.matcher(plan); exchange.find(); ) {
            exchanges.add(exchange.group());
        }
        return rows.size() == 1
                ? Probe.answer(IntStream.range(0, rows.get(0).size()).mapToObj(rows.get(0)::get))
                : rows.size() + " rows";
    }

    /** Returns what the bus has told since the last call. */
    Observed observed() throws TimeoutException {
        context.listenerBus().waitUntilEmpty(BUS_WAIT_MS);
        return observer.take();
    }

    /** A query that the deadline cancelled says nothing of the shuffle or of a check. */
    void requireInTime() throws TimeoutException {
        if (late) {
            throw new TimeoutException("the canary ran out of time. If executors are slow to come, raise --timeout");
        }
    }

    @Override
    public void close() throws TimeoutException {
        deadline.cancel();
        context.removeJobTag(TRIAL_TAG);
        context.removeJobTag(CANARY_TAG);
        // If this fails, the trials' events are still on their way, and must stay hidden.
        context.listenerBus().waitUntilEmpty(BUS_WAIT_MS);
        context.removeSparkListener(observer);
        link.endRehearsal();
    }
}
