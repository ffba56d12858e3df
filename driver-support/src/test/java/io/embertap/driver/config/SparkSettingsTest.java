package io.embertap.driver.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "3600000,3600000",
        "90s,90000",
        "2MIN,120000",
        "2m,120000",
        "5000us,5",
        "1d,86400000",
        "1.5s,-1",
        "1h30m,-1"
    })
    void durations(String text, long millis) {
        assertThat(with(text).millis("key", TimeUnit.MILLISECONDS, -1)).isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({"0.25,0.25", ".5,0.5", "1.,1", "4e-1,0.4", "0.2f,0.2", "half,-1"})
    void fractions(String text, double value) {
        assertThat(with(text).fraction("key", -1)).isEqualTo(value);
    }

    private static SparkSettings with(String value) {
        return new SparkSettings(Map.of("key", value));
    }
}
