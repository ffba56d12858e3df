package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.Outcome;
import io.embertap.analysis.PartitionWatermark;
import io.embertap.analysis.ResultMonitor;
import io.embertap.api.AppAdvice;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.protocol.BatchCodec;
import java.util.Arrays;
import java.util.Locale;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends what a processor found to the sinks of its part of the topology. */
final class Outputs {
    static final String CAUSE_HEADER = "embertap-cause";

    private static final Logger LOG = LoggerFactory.getLogger(Outputs.class);
    private static final int MAX_DEAD_KEY_BYTES = 1024;
    private static final int MAX_CAUSE_LENGTH = 500;
    private static final long LOG_INTERVAL_MS = 60_000;

    /** Each part of the topology has sinks of its own, or Streams would join the parts into one task. */
    enum Sink {
        PROFILES,
        RECOMMENDATIONS,
        FINDINGS,
        COSTS,
        TUNING,
        WATCHES,
        DEMAND,
        RESULTS,
        COMPARISONS,
        WORKLOADS,
        DEAD_LETTERS;

        String of(String processor) {
            return processor + "-" + name().toLowerCase(Locale.ROOT);
        }
    }

    private final ProcessorContext<byte[], byte[]> context;
    private final String processor;
    private final PipelineMeters meters;
    private long quietUntil;

    Outputs(ProcessorContext<byte[], byte[]> context, String processor, PipelineMeters meters) {
        this.context = context;
        this.processor = processor;
        this.meters = meters;
    }

    /** Sends all of it but the summaries, which are paced. */
    void publish(Outcome outcome, long time) {
        outcome.faults.all().forEach(fault -> count("A rule failed; the others go on", fault));
        outcome.findings.forEach(finding -> send(Sink.FINDINGS, finding.id(), Json.record(finding)));
        outcome.newAdvice.forEach(
                profile -> send(Sink.RECOMMENDATIONS, profile.run().runId, Json.record(AppAdvice.of(profile))));
        outcome.demands.forEach(demand -> send(
                Sink.DEMAND,
                demand.member().cluster(),
                RowCodec.encode(new ClusterMessage(partition(), time, demand, null, null, null))));
        outcome.reports.forEach(report -> send(
                Sink.DEMAND,
                report.member().cluster(),
                RowCodec.encode(new ClusterMessage(partition(), time, null, null, null, report))));
        outcome.samples.forEach(sample -> send(Sink.RESULTS, ResultMonitor.keyOf(sample), RowCodec.encode(sample)));
        outcome.comparisons.forEach(
                comparison -> send(Sink.COMPARISONS, comparison.runId(), RowCodec.encode(comparison)));
        outcome.finishedRuns.forEach(run -> send(Sink.WORKLOADS, run.historyKey(), RowCodec.encode(run)));
        outcome.usages.forEach(
                usage -> send(Sink.WORKLOADS, HistoryProcessor.USAGE + usage.cluster(), RowCodec.encode(usage)));
        outcome.observations.forEach(
                run -> send(Sink.WORKLOADS, HistoryProcessor.TUNING + run.workloadKey(), RowCodec.encode(run)));
        outcome.expiredTuningKeys.forEach(key -> send(Sink.TUNING, key, null));
        outcome.tunings.forEach((key, tuning) -> send(Sink.TUNING, key, Json.record(tuning)));
        outcome.accounts.forEach(
                (id, account) -> send(Sink.COSTS, id, account.days().isEmpty() ? null : Json.record(account)));
        outcome.clusters.forEach(
                summary -> send(Sink.WATCHES, Topics.SUMMARY_KEY + summary.name(), Json.record(summary)));
        outcome.expiredAccountIds.forEach(id -> send(Sink.COSTS, id, null));
        outcome.expiredFindingIds.forEach(id -> send(Sink.FINDINGS, id, null));
        for (String runId : outcome.expiredRunIds) {
            send(Sink.PROFILES, runId, null);
            send(Sink.RECOMMENDATIONS, runId, null);
        }
    }

    void publish(AppSummary app) {
        send(Sink.PROFILES, app.runId(), Json.record(app));
    }

    void broadcast(PartitionWatermark flow) {
        send(
                Sink.DEMAND,
                ClusterMessage.BROADCAST_KEY,
                RowCodec.encode(new ClusterMessage(partition(), flow.time(), null, flow, null, null)));
    }

    void unreadable(Record<byte[], byte[]> record, String cause) {
        meters.unreadable.increment();
        deadLetter(record, cause, null);
    }

    void unprocessable(Record<byte[], byte[]> record, RuntimeException fault) {
        rethrowIfKafkas(fault);
        meters.unprocessable.increment();
        deadLetter(record, "processing failed: " + fault, fault);
    }

    void fault(RuntimeException fault) {
        count("A step failed and was undone; the others go on", fault);
    }

    private void count(String message, RuntimeException fault) {
        rethrowIfKafkas(fault);
        meters.errors.increment();
        warn(message, fault);
    }

    /** Streams must see its own failures, to abort the transaction or hand the task over. */
    private static void rethrowIfKafkas(RuntimeException fault) {
        if (fault instanceof KafkaException) {
            throw fault;
        }
    }

    private void deadLetter(Record<byte[], byte[]> record, String cause, @Nullable RuntimeException fault) {
        String source = context.recordMetadata()
                .map(from -> from.topic() + "-" + from.partition() + "@" + from.offset())
                .orElse("");
        String shortCause = cause.substring(0, Math.min(cause.length(), MAX_CAUSE_LENGTH));
        Headers headers = new RecordHeaders()
                .add(CAUSE_HEADER, shortCause.getBytes(UTF_8))
                .add("embertap-source", source.getBytes(UTF_8));
        context.forward(
                new Record<>(
                        cut(record.key(), MAX_DEAD_KEY_BYTES),
                        cut(record.value(), BatchCodec.MAX_BYTES),
                        context.currentSystemTimeMs(),
                        headers),
                Sink.DEAD_LETTERS.of(processor));
        warn("Moved " + source + " to the dead-letter topic: " + shortCause, fault);
    }

    private static byte @Nullable [] cut(byte @Nullable [] bytes, int limit) {
        return bytes == null || bytes.length <= limit ? bytes : Arrays.copyOf(bytes, limit);
    }

    private void warn(String message, @Nullable RuntimeException fault) {
        if (context.currentSystemTimeMs() >= quietUntil) {
            quietUntil = context.currentSystemTimeMs() + LOG_INTERVAL_MS;
            LOG.warn(message, fault);
        }
    }

    private void send(Sink sink, String key, byte @Nullable [] value) {
        // The producer would refuse it on every attempt, and so stop the whole partition.
        if (value != null && value.length > BatchCodec.MAX_BYTES) {
            meters.errors.increment();
            warn("Left out a record of " + value.length + " bytes for " + sink.of(processor) + ": " + key, null);
            return;
        }
        context.forward(new Record<>(key.getBytes(UTF_8), value, context.currentSystemTimeMs()), sink.of(processor));
    }

    private int partition() {
        return context.taskId().partition();
    }
}
