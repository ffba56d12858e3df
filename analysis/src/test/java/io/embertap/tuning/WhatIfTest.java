package io.embertap.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.embertap.testing.ScriptedRun;
import io.embertap.tuning.whatif.WhatIf;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WhatIfTest {
    @Test
    void onlyTheParallelPartScales() {
        WhatIf whatIf = new ScriptedRun()
                .pause(10_000)
                .work()
                .pause(30_000)
                .stage(1, List.of(), 60_000, Map.of())
                .profile()
                .whatIf();
        assertThat(whatIf.actualMs()).isEqualTo(300_000);
        assertThat(whatIf.error()).isZero();
        assertThat(durations(whatIf))
                .contains(entry(1, 900_000L), entry(2, 500_000L), entry(8, 200_000L), entry(16, 160_000L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8, 16})
    void unevenTasksArePredictedAsTheyWouldBeScheduled(int executors) {
        long predicted = durations(uneven(4).profile().whatIf()).get(executors);
        assertThat(predicted).isCloseTo(uneven(executors).profile().durationMs(), withinPercentage(10));
    }

    @Test
    void stagesThatRanSideBySideMayDoSoAgain() {
        WhatIf whatIf = new ScriptedRun()
                .stage(8, List.of(), 100_000, Map.of())
                .pause(-100_000)
                .stage(8, List.of(), 100_000, Map.of())
                .profile()
                .whatIf();
        assertThat(durations(whatIf)).contains(entry(2, 200_000L), entry(4, 100_000L), entry(8, 100_000L));
    }

    @Test
    void aLogOfMoreStagesThanTheServiceKeepsHasOne() {
        ScriptedRun run = new ScriptedRun();
        IntStream.range(0, 1200).forEach(stage -> run.stage(1, List.of(), 10, Map.of()));
        assertThat(run.profile().whatIf()).isNotNull();
    }

    private static ScriptedRun uneven(int executors) {
        Random random = new Random(1);
        ScriptedRun run = new ScriptedRun().executors(executors, 4);
        for (int tasks : List.of(3000, 200, 40, 700)) {
            run.stage(
                            tasks,
                            List.of(),
                            task -> ScriptedRun.with(Map.of(), (long) (3000 * Math.exp(random.nextGaussian() / 2))))
                    .pause(2000);
        }
        return run;
    }

    private static Map<Integer, Long> durations(WhatIf whatIf) {
        return whatIf.points().stream().collect(Collectors.toMap(WhatIf.Point::executors, WhatIf.Point::durationMs));
    }
}
