package io.embertap.topology;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.ResultMonitor;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.store.Store;
import io.embertap.profile.ResultSample;
import java.time.Duration;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Feeds one partition of the results topic to the comparison across runs. */
final class ResultProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final String NAME = "results";

    private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(1);

    private final AnalysisSettings settings;
    private final PipelineMeters meters;
    private Outputs outputs;
    private ResultMonitor monitor;

    @SuppressWarnings("NullAway.Init")
    ResultProcessor(AnalysisSettings settings, PipelineMeters meters) {
        this.settings = settings;
        this.meters = meters;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        outputs = new Outputs(context, NAME, meters);
        Store store = new KeyValueTables(context.getStateStore(Topics.RESULT_STORE));
        monitor = new ResultMonitor(
                new TransactionRunner(store, outcome -> outputs.publish(outcome, 0), outputs::fault), settings);
        context.schedule(EXPIRY_INTERVAL, PunctuationType.WALL_CLOCK_TIME, monitor::expire);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        try {
            monitor.accept(RowCodec.decode(record.value(), ResultSample.class), record.timestamp());
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }
}
