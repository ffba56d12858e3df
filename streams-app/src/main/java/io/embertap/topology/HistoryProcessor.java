package io.embertap.topology;

import io.embertap.analysis.HistoryMonitor;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.store.Store;
import java.time.Duration;
import java.util.function.Function;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Feeds one partition of query results, or of finished runs, to the comparison with their histories. */
final class HistoryProcessor<T> implements Processor<byte[], byte[], byte[], byte[]> {
    private static final Duration EXPIRY_INTERVAL = Duration.ofMinutes(1);

    private final String name;
    private final String storeName;
    private final Class<T> type;
    private final Function<TransactionRunner, HistoryMonitor<T>> newMonitor;
    private final PipelineMeters meters;
    private Outputs outputs;
    private HistoryMonitor<T> monitor;

    @SuppressWarnings("NullAway.Init")
    HistoryProcessor(
            String name,
            String storeName,
            Class<T> type,
            Function<TransactionRunner, HistoryMonitor<T>> newMonitor,
            PipelineMeters meters) {
        this.name = name;
        this.storeName = storeName;
        this.type = type;
        this.newMonitor = newMonitor;
        this.meters = meters;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        outputs = new Outputs(context, name, meters);
        Store store = new KeyValueTables(context.getStateStore(storeName));
        monitor =
                newMonitor.apply(new TransactionRunner(store, outcome -> outputs.publish(outcome, 0), outputs::fault));
        context.schedule(EXPIRY_INTERVAL, PunctuationType.WALL_CLOCK_TIME, monitor::expire);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        try {
            monitor.accept(RowCodec.decode(record.value(), type), record.timestamp());
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }
}
