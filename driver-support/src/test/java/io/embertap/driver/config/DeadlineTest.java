package io.embertap.driver.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeadlineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            06:00                       | 2030-01-01T05:59:00Z | 2030-01-01T06:00:00Z
            6:00                        | 2030-01-01T06:00:00Z | 2030-01-02T06:00:00Z
            *:15                        | 2030-01-01T23:20:00Z | 2030-01-02T00:15:00Z
            Mon-Fri 06:00 Europe/Berlin | 2030-01-04T12:00:00Z | 2030-01-07T05:00:00Z
            sat - mon, WED 06:00        | 2030-01-02T12:00:00Z | 2030-01-05T06:00:00Z
            1,31 08:00                  | 2030-02-02T00:00:00Z | 2030-02-28T08:00:00Z
            02:30 Europe/Berlin         | 2030-03-30T12:00:00Z | 2030-03-31T01:30:00Z
            """)
    void givesTheNextTime(String text, Instant from, Instant next) {
        assertThat(Deadline.TYPE.parse(text).orElseThrow().after(from.toEpochMilli()))
                .isEqualTo(next.toEpochMilli());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"6", "24:00", "06:60", "0 6 * * *", "Someday 06:00", "32 06:00", "06:00 Mars/Olympus", "06:00 pm"
            })
    void isRefusedWithTheFormThatItNeeds(String text) {
        assertThat(new ListenerSettings(Map.of("spark.embertap.due", text)).problems)
                .singleElement()
                .asString()
                .contains("spark.embertap.due must be a time such as 06:00");
    }
}
