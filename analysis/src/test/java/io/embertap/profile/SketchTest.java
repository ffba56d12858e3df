package io.embertap.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SketchTest {
    @Test
    void quantilesAreWithinOnePercentHoweverTheValuesCome() {
        Random random = new Random(9);
        for (int trial = 0; trial < 2000; trial++) {
            Sketch sketch = new Sketch();
            List<Long> all = new ArrayList<>();
            int leastShift = 1 + random.nextInt(63);
            for (int batch = random.nextInt(10); batch >= 0; batch--) {
                long[] values = random.longs(1 + random.nextInt(50))
                        .map(bits -> bits >>> random.nextInt(leastShift, 64))
                        .toArray();
                sketch.addAll(values);
                Arrays.stream(values).forEach(all::add);
                Collections.sort(all);
                assertClose(sketch.quantiles(), all);
            }
        }
    }

    private static void assertClose(Sketch.Quantiles found, List<Long> sorted) {
        assertThat(found.min()).isEqualTo(sorted.get(0));
        assertThat(found.max()).isEqualTo(sorted.get(sorted.size() - 1));
        Map.of(25, found.p25(), 50, found.p50(), 75, found.p75(), 95, found.p95())
                .forEach((percent, value) -> {
                    long exact = sorted.get((percent * sorted.size() + 99) / 100 - 1);
                    assertThat(value - exact).isBetween(0L, exact / 100);
                });
    }
}
