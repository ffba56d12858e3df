package io.embertap.topology;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.fleet.Fleet;
import io.embertap.topology.Outputs.Sink;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Events are profiled by run; each run's demand is then judged by cluster, its results by query and input, and its cost by workload. */
final class MonitorTopology {
    private MonitorTopology() {}

    static Topology build(
            Topics topics,
            int eventPartitions,
            AnalysisSettings settings,
            WatchAssignment duty,
            Fleet fleet,
            PipelineMeters meters) {
        String runs = RunProcessor.NAME;
        String clusters = ClusterProcessor.NAME;
        String results = HistoryProcessor.RESULTS;
        String workloads = HistoryProcessor.WORKLOADS;
        return new Topology()
                .addSource("events", topics.events())
                .addSource("comparisons", topics.comparisons())
                .addProcessor(
                        runs,
                        () -> new RunProcessor(topics, eventPartitions, settings, fleet, meters),
                        "events",
                        "comparisons")
                .addStateStore(store(Topics.RUN_STORE), runs)
                .addSink(Sink.PROFILES.of(runs), topics.profiles(), runs)
                .addSink(Sink.RECOMMENDATIONS.of(runs), topics.recommendations(), runs)
                .addSink(Sink.FINDINGS.of(runs), topics.findings(), runs)
                .addSink(Sink.DEAD_LETTERS.of(runs), topics.deadLetters(), runs)
                .addSink(Sink.DEMAND.of(runs), topics.demand(), new DemandPartitioner(), runs)
                .addSink(Sink.RESULTS.of(runs), topics.results(), runs)
                .addSink(Sink.WORKLOADS.of(runs), topics.workloads(), runs)
                .addSource("demand", topics.demand())
                .addProcessor(clusters, () -> new ClusterProcessor(settings, eventPartitions, duty, meters), "demand")
                .addStateStore(store(Topics.CLUSTER_STORE), clusters)
                .addSink(Sink.FINDINGS.of(clusters), topics.findings(), clusters)
                .addSink(Sink.WATCHES.of(clusters), topics.watches(), clusters)
                .addSink(Sink.DEAD_LETTERS.of(clusters), topics.deadLetters(), clusters)
                .addSource("sightings", topics.results())
                .addProcessor(results, () -> HistoryProcessor.ofResults(settings, meters), "sightings")
                .addStateStore(store(Topics.RESULT_STORE), results)
                .addSink(Sink.COMPARISONS.of(results), topics.comparisons(), results)
                .addSink(Sink.DEAD_LETTERS.of(results), topics.deadLetters(), results)
                .addSource("finished", topics.workloads())
                .addProcessor(workloads, () -> HistoryProcessor.ofWorkloads(settings, meters), "finished")
                .addStateStore(store(Topics.WORKLOAD_STORE), workloads)
                .addSink(Sink.FINDINGS.of(workloads), topics.findings(), workloads)
                .addSink(Sink.COSTS.of(workloads), topics.costs(), workloads)
                .addSink(Sink.TUNING.of(workloads), topics.tuning(), workloads)
                .addSink(Sink.WORKLOADS.of(workloads), topics.workloads(), workloads)
                .addSink(Sink.DEAD_LETTERS.of(workloads), topics.deadLetters(), workloads);
    }

    private static StoreBuilder<KeyValueStore<String, byte[]>> store(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
                .withCachingEnabled();
    }
}
