package io.embertap.driver.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.GpuValues;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({
        "90s,90000",
        "2 Min,120000",
        "1h30m,5400000",
        "1.5 hours,5400000",
        "7d,604800000",
        "120,",
        "-1s,",
        "2 fortnights,"
    })
    void durations(String text, Long millis) {
        assertThat(Durations.parseMillis(text)).isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({"512m,536870912", "2GB,2147483648", "3,3072", "3b,3", "999999999999p,", "lots,"})
    void sizes(String text, Long bytes) {
        assertThat(Sizes.parseBytes(text, Sizes.KIB)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"00:01:02.345|62345", "1,50GB (1610612736 bytes)|1610612736", "7|7", "n/a|-1"})
    void gpuAccumulators(String text, long value) {
        assertThat(GpuValues.parse(text)).isEqualTo(value);
    }
}
