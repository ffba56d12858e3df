package io.embertap.profile;

import io.embertap.protocol.ShuffleOrigin;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The shuffles of a run whose map tasks wrote other data when they ran again, and the jobs that Spark gave up for that. */
public final class Reruns {
    public List<Rerun> shuffles = new ArrayList<>();

    /** The latest jobs that Spark aborted without a rerun that we saw. */
    public List<Integer> abortedJobs = new ArrayList<>();

    public FiringDeadline abortHold = new FiringDeadline();

    public Optional<Rerun> of(int shuffleId) {
        return shuffles.stream().filter(rerun -> rerun.shuffleId == shuffleId).findFirst();
    }

    /** What showed the difference. */
    public enum Sign {
        DIGESTS,
        RECORD_COUNTS,
        SPARK_CHECKSUM
    }

    /** One such shuffle. */
    public static final class Rerun {
        public int shuffleId;
        public Set<Sign> signs = new TreeSet<>();

        /** The first few map tasks that differed. */
        public Set<Integer> mapIndexes = new TreeSet<>();

        /** The stages that ran them again, and when the latest did, on the driver's clock. */
        public Set<Integer> stageIds = new TreeSet<>();

        public long rerunAt;

        /** Whether rows were seen to come, go or change partition, rather than only to change in place. */
        public boolean rowsMoved;

        /** Whether the digests were of rows in PySpark's batches, or of rows that a round robin dealt out. */
        public boolean batched;

        public boolean dealt;

        /** The first stages that succeeded on a mix of the attempts. */
        public Set<Integer> mixedBy = new TreeSet<>();

        public @Nullable Integer abortedJob;
        public @Nullable ShuffleOrigin origin;
        public FiringDeadline hold = new FiringDeadline();
    }
}
