package io.embertap.topology;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.ClusterMonitor;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.store.Store;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;

/** Feeds one partition of the demand topic to the rules that look across apps. */
final class ClusterProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final String NAME = "clusters";

    private final AnalysisSettings settings;
    private final int eventPartitions;
    private final PipelineMeters meters;
    private final WatchAssignment duty;
    private int partition;
    private Outputs outputs;
    private ClusterMonitor monitor;

    @SuppressWarnings("NullAway.Init")
    ClusterProcessor(AnalysisSettings settings, int eventPartitions, WatchAssignment duty, PipelineMeters meters) {
        this.duty = duty;
        this.settings = settings;
        this.eventPartitions = eventPartitions;
        this.meters = meters;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        outputs = new Outputs(context, NAME, meters);
        Store store = new KeyValueTables(context.getStateStore(Topics.CLUSTER_STORE));
        TransactionRunner steps = new TransactionRunner(
                store, outcome -> outputs.publish(outcome, context.currentStreamTimeMs()), outputs::fault);
        monitor = new ClusterMonitor(steps, settings, eventPartitions);
        partition = context.taskId().partition();
        monitor.demands().forEach(duty::note);
        duty.take(partition);
    }

    @Override
    public void close() {
        duty.drop(partition);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        try {
            ClusterMessage message = RowCodec.decode(record.value(), ClusterMessage.class);
            if (message.demand() != null) {
                monitor.accept(message.demand(), message.time());
                duty.note(message.demand());
            }
            if (message.report() != null) {
                monitor.accept(message.report());
            }
            if (message.capacity() != null) {
                monitor.accept(message.capacity(), record.timestamp());
            }
            if (message.flow() != null) {
                monitor.advance(message.eventPartition(), message.flow());
            }
        } catch (RuntimeException e) {
            outputs.unprocessable(record, e);
        }
    }
}
