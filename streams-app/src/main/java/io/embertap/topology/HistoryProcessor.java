package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.CostLedger;
import io.embertap.analysis.ResultMonitor;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.WorkloadMonitor;
import io.embertap.analysis.store.Store;
import io.embertap.cost.RunUsage;
import io.embertap.profile.ResultSample;
import io.embertap.tuning.history.RunCosts;
import io.embertap.tuning.loop.Observation;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.Punctuator;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Feeds one partition of an internal topic to what keeps its histories. */
final class HistoryProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final String RESULTS = "results";
    static final String WORKLOADS = "workloads";
    /** Starts the key of a run's usage, which shares the workloads' topic. A workload's key has no slash. */
    static final String USAGE = "usage/";

    /** The same for what the tuning loop is told of a run. */
    static final String TUNING = "tuning/";

    private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(1);

    private record Keeper(Consumer<Record<byte[], byte[]>> accept, Punctuator expire) {}

    private final String name;
    private final String storeName;
    private final Function<TransactionRunner, Keeper> newKeeper;
    private final PipelineMeters meters;
    private Outputs outputs;
    private Keeper keeper;

    @SuppressWarnings("NullAway.Init")
    private HistoryProcessor(
            String name, String storeName, PipelineMeters meters, Function<TransactionRunner, Keeper> newKeeper) {
        this.name = name;
        this.storeName = storeName;
        this.newKeeper = newKeeper;
        this.meters = meters;
    }

    static HistoryProcessor ofResults(AnalysisSettings settings, PipelineMeters meters) {
        return new HistoryProcessor(RESULTS, Topics.RESULT_STORE, meters, runner -> {
            ResultMonitor results = new ResultMonitor(runner, settings);
            return new Keeper(
                    record -> results.accept(RowCodec.decode(record.value(), ResultSample.class), record.timestamp()),
                    results::expire);
        });
    }

    static HistoryProcessor ofWorkloads(AnalysisSettings settings, PipelineMeters meters) {
        return new HistoryProcessor(WORKLOADS, Topics.WORKLOAD_STORE, meters, runner -> {
            WorkloadMonitor workloads = new WorkloadMonitor(runner, settings);
            CostLedger costs = new CostLedger(runner);
            return new Keeper(
                    record -> {
                        String key = new String(record.key(), UTF_8);
                        if (key.startsWith(TUNING)) {
                            workloads.accept(RowCodec.decode(record.value(), Observation.class), record.timestamp());
                        } else if (key.startsWith(USAGE)) {
                            costs.accept(RowCodec.decode(record.value(), RunUsage.class), record.timestamp());
                        } else {
                            workloads.accept(RowCodec.decode(record.value(), RunCosts.class), record.timestamp());
                        }
                    },
                    workloads::expire);
        });
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        outputs = new Outputs(context, name, meters);
        Store store = new KeyValueTables(context.getStateStore(storeName));
        keeper = newKeeper.apply(new TransactionRunner(store, outcome -> outputs.publish(outcome, 0), outputs::fault));
        context.schedule(EXPIRY_INTERVAL, PunctuationType.WALL_CLOCK_TIME, keeper.expire);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        try {
            keeper.accept.accept(record);
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }
}
