package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real driver whose wall clock is a year off. */
@Tag("full")
class WrongClockIT {
    private static final int TASKS = 2000;

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @ValueSource(ints = {365, -365})
    void isProfiledWholeAndRaisesNothing(int days) throws Exception {
        ProcessBuilder submit =
                bench.job("ManyTasks").arguments(String.valueOf(TASKS)).submit(bench.spark(4), bench.directory);
        Programs.withClockAhead(submit, Duration.ofDays(days));

        bench.children.start("spark", submit).finish(Bench.JOB_LIMIT);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(Duration.ofMillis(
                        app.path("startTime").asLong() - app.path("heardAt").asLong()))
                .isCloseTo(Duration.ofDays(days), Bench.JOB_LIMIT);
        assertThat(app.at("/totals/numCompleteTasks").asInt()).isEqualTo(TASKS);
        assertThat(app.at("/windows/5m/tasks").asInt()).isEqualTo(TASKS);
        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(app.path("findings")).isEmpty();
    }
}
