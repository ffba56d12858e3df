package io.embertap.topology;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.WorkloadMonitor;
import io.embertap.analysis.store.Store;
import io.embertap.tuning.history.RunCosts;
import java.time.Duration;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Feeds one partition of the workloads topic to the comparison of each run with its history. */
final class WorkloadProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final String NAME = "workloads";
    private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(1);

    private final AnalysisSettings settings;
    private final PipelineMeters meters;
    private Outputs outputs;
    private WorkloadMonitor monitor;

    @SuppressWarnings("NullAway.Init")
    WorkloadProcessor(AnalysisSettings settings, PipelineMeters meters) {
        this.settings = settings;
        this.meters = meters;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        outputs = new Outputs(context, NAME, meters);
        Store store = new KeyValueTables(context.getStateStore(Topics.WORKLOAD_STORE));
        monitor = new WorkloadMonitor(
                new TransactionRunner(store, outcome -> outputs.publish(outcome, 0), outputs::fault), settings);
        context.schedule(EXPIRY_INTERVAL, PunctuationType.WALL_CLOCK_TIME, monitor::expire);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        try {
            monitor.accept(RowCodec.decode(record.value(), RunCosts.class), record.timestamp());
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }
}
