package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.Outcome;
import io.embertap.analysis.PartitionWatermark;
import io.embertap.analysis.RunMonitor;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.aggregate.BatchAggregator;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.api.AppSummary;
import io.embertap.fleet.Fleet;
import io.embertap.profile.Comparison;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.InvalidBatchException;
import io.embertap.protocol.Probe;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Feeds one partition of the events topic to the analysis. Stalls and silence are timed by the broker's clock. */
final class RunProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final String NAME = "runs";

    /** Several replicas send ticks, but more of them prove no more. */
    private static final long TICK_INTERVAL_MS = Ticker.INTERVAL_MS * 4 / 5;

    /** By the wall clock, so that a backlog's many batches of one run are judged together. */
    private static final Duration JUDGE_INTERVAL = Duration.ofMillis(100);

    private static final byte[] PROBE_KEY = Probe.KEY.getBytes(UTF_8);

    private final String comparisonsTopic;
    private final int partitions;
    private final AnalysisSettings settings;
    private final Fleet fleet;
    private final PipelineMeters meters;
    private ProcessorContext<byte[], byte[]> context;
    private int partition;
    private Outputs outputs;
    private CachedTables store;
    private RunMonitor monitor;
    private SummaryPacer summaries;
    private long now;
    private long tickedAt;
    private @Nullable Cancellable judging;

    @SuppressWarnings("NullAway.Init")
    RunProcessor(Topics topics, int partitions, AnalysisSettings settings, Fleet fleet, PipelineMeters meters) {
        this.partitions = partitions;
        this.fleet = fleet;
        comparisonsTopic = topics.comparisons();
        this.settings = settings;
        this.meters = meters;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        partition = context.taskId().partition();
        outputs = new Outputs(context, NAME, meters);
        store = new CachedTables(context.getStateStore(Topics.RUN_STORE));
        summaries = new SummaryPacer(partitions, outputs::publish);
        monitor = new RunMonitor(new TransactionRunner(store, this::publish, outputs::fault), settings);
        // Streams reuses a processor after an aborted transaction, and then feeds it the same records again.
        now = 0;
        tickedAt = 0;
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        if (context.recordMetadata()
                .filter(source -> comparisonsTopic.equals(source.topic()))
                .isPresent()) {
            acceptComparison(record);
            judgeSoon();
            return;
        }
        if (Arrays.equals(record.key(), PROBE_KEY)) {
            return;
        }
        now = record.timestamp();
        if (!Ticker.isTick(record.key())) {
            accept(record);
            judgeSoon();
        } else if (tickIsDue()) {
            tickedAt = now;
            PartitionWatermark flow = monitor.tick(now);
            judge();
            outputs.broadcast(flow);
        }
        meters.processed(partition, now);
    }

    @Override
    public void close() {
        stopJudging();
        // Streams also closes a processor whose start failed.
        if (store != null) {
            store.close();
        }
        meters.released(partition);
    }

    /** Also true when time has gone back, as it does when a broker with a slower clock takes the lead. */
    private boolean tickIsDue() {
        return Math.abs(now - tickedAt) >= TICK_INTERVAL_MS;
    }

    /** Streams commits after every punctuation, so one that always ran would keep an idle service writing. */
    private void judgeSoon() {
        if (judging == null) {
            judging = context.schedule(JUDGE_INTERVAL, PunctuationType.WALL_CLOCK_TIME, time -> {
                stopJudging();
                judge();
            });
        }
    }

    private void stopJudging() {
        if (judging != null) {
            judging.cancel();
            judging = null;
        }
    }

    private void judge() {
        // Before its first record, the partition has no time to give its reports.
        if (now == 0) {
            return;
        }
        // A finding fires when it is found. Dated back, one from the backlog could be over before anyone saw it.
        long foundAt = Math.max(now, context.currentSystemTimeMs());
        monitor.judgeChanged(foundAt);
        summaries.release(foundAt);
    }

    private void publish(Outcome outcome) {
        // Findings go first, so that whoever sees a run end tends to have its findings already.
        outputs.publish(outcome, now);
        for (StoredProfile profile : outcome.profiles) {
            AppSummary app = AppSummary.of(profile);
            fleet.refresh(app);
            summaries.offer(app);
        }
    }

    private void accept(Record<byte[], byte[]> record) {
        try {
            BatchAggregator.Receipt receipt = monitor.accept(decode(record), now);
            (receipt.repeated() ? meters.repeatedBatches : meters.batches).increment();
            meters.missedBatches.increment((double) receipt.missedBatches());
        } catch (InvalidBatchException e) {
            outputs.unreadable(record, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }

    /** It says nothing of how far the events have come, so it does not move the partition's time. */
    private void acceptComparison(Record<byte[], byte[]> record) {
        try {
            monitor.accept(
                    RowCodec.decode(record.value(), Comparison.class), Math.max(now, context.currentSystemTimeMs()));
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }

    private static Batch decode(Record<byte[], byte[]> record) throws InvalidBatchException {
        if (record.value() == null) {
            throw new InvalidBatchException("the record has no value");
        }
        Batch batch = BatchCodec.decode(record.value());
        if (!Arrays.equals(record.key(), batch.run.runId().getBytes(UTF_8))) {
            // Under another key, one run would be profiled in two partitions.
            throw new InvalidBatchException("the record's key is not its run id");
        }
        return batch;
    }
}
