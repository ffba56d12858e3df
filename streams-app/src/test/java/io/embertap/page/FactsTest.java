package io.embertap.page;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            starvedMs | Starved | 2 s
            jvmGcTime | Jvm gc time | 2 s
            heapBytes | Heap | 2.0 KiB
            medianPeakExecutionMemory | Median peak execution memory | 2.0 KiB
            watermark | Watermark | 1970-01-01 00:00:02 UTC
            stageIds | Stage ids | 2048
            pendingTasks | Pending tasks | 2,048
            """)
    void aNumberIsShownInItsUnit(String name, String label, String value) {
        assertThat(Facts.label(name)).isEqualTo(label);
        assertThat(Facts.number(name, 2048)).isEqualTo(value);
    }
}
