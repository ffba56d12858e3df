package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.benchmarks.soak.Score;
import io.embertap.benchmarks.soak.Soak;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A part of the soak, on a seed of its own. */
class SoakIT {
    @Tag("full")
    @Test
    void noHealthyRunPagesAndNoFaultIsMissed() {
        Score score =
                new Soak(Long.getLong("embertap.seed", 7), PublicLogs.path("").toString()).run(2000);

        assertThat(score.falsePages()).isEmpty();
        assertThat(score.missed()).isEmpty();
    }
}
