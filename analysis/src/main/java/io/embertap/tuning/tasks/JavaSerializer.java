package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_RECORDS;

import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.List;

/** Advises Kryo where much of the time goes to shuffling objects in Java's own form. */
public final class JavaSerializer implements TuningRule {
    private static final long MIN_SHUFFLED_BYTES = 64 * MIB;
    private static final long MIN_RECORDS = 5_000_000;

    @Override
    public void judge(TunedRun run, Advice advice) {
        // DataFrames and Python have serializers of their own.
        List<TunedStage> readers = run.heavyStages().stream()
                .filter(stage -> stage.readsRddShuffle() && !stage.stage.parts.contains("PythonRDD"))
                .toList();
        long bytes = readers.stream()
                .mapToLong(stage -> stage.total(SHUFFLE_READ_BYTES))
                .sum();
        long records = readers.stream()
                .mapToLong(stage -> stage.total(SHUFFLE_READ_RECORDS))
                .sum();
        if (run.settings.text(Keys.SERIALIZER) == null && bytes >= MIN_SHUFFLED_BYTES && records >= MIN_RECORDS) {
            advice.propose(new Change(
                            "RDDs shuffled " + records
                                    + " records with Java's serializer. Kryo is faster, but ignores a"
                                    + " class's own writeObject, so try it on one run first.",
                            readers.get(0)
                                    .evidence()
                                    .with("shuffleReadRecords", records)
                                    .with("shuffleReadBytes", bytes))
                    .set(Keys.SERIALIZER, "org.apache.spark.serializer.KryoSerializer"));
        }
    }
}
