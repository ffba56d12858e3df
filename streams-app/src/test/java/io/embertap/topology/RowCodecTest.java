package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.finding.DeadlockEvidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Recommendation;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RowCodecTest {
    @Test
    void storedEvidenceEqualsFreshEvidenceSoNothingIsPublishedTwice() {
        Evidence evidence = new Evidence()
                .with("tasks", 3)
                .with("heapBytes", 5L)
                .with("cpuShare", 0.5)
                .with("stageIds", Set.of(7))
                .with("driverHolds", new DeadlockEvidence.Size(1.0, 9L, null));
        Recommendation fresh = new Recommendation("spark.a", null, "2", "", evidence.build(), "rule", null, null);

        assertThat(RowCodec.decode(RowCodec.encode(fresh), Recommendation.class))
                .isEqualTo(fresh);
    }
}
