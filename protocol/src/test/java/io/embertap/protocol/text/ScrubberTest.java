package io.embertap.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScrubberTest {
    private static final Credentials KNOWN = Credentials.in(Map.of("spark.hadoop.fs.s3a.secret.key", "lanternfish"));
    private static final Scrubber PLAIN = new Scrubber(TextMode.PLAIN, KNOWN);
    private static final Scrubber MASKED = new Scrubber(TextMode.MASKED, KNOWN);

    @Test
    void halfASecretAtTheCutIsNotSent() {
        String text = "failed\n\tat " + "x".repeat(Scrubber.INPUT_LIMIT - 30) + "\nCaused by: lanternfish";

        assertThat(PLAIN.error(Scrubber.clip(text, Scrubber.INPUT_LIMIT)))
                .contains("Caused by")
                .doesNotContain("lant");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?user=shop&password=opensesame&ssl=true",
                "jdbc:mysql://shop:opensesame@db/shop",
                "jdbc:oracle:thin:shop/opensesame@db:1521:orcl",
                "jdbc:sqlserver://db;user=shop;PWD={open;opensesame}",
                "login failed with password opensesame",
                "{\"api_key\": \"two words opensesame\"}",
                "Authorization: Bearer opensesame",
                "Map(token -> opensesame)",
                "CREATE USER shop IDENTIFIED BY 'opensesame'",
                "https://store.example.com/blob?sv=1&sig=opensesame",
                "access denied for lanternfish"
            })
    void credentialsAreRemovedEvenFromPlainText(String text) {
        assertThat(PLAIN.error(text))
                .doesNotContain("opensesame", "lanternfish")
                .contains("***");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WHERE mail = 'marigold@example.com'",
                "Filter (mail#3 = marigold@example.com)",
                "no such user: marigold@example.com",
                "name IN (\"marigold\")",
                "WHERE name = 'O''Neil marigold'",
                "cut off inside 'marigold",
                "s3://bucket/people/marigold/part-0",
                "card 4111111111111111 was declined"
            })
    void literalsAreMaskedByDefault(String text) {
        assertThat(MASKED.error(text)).doesNotContain("marigold", "4111");
        assertThat(PLAIN.error(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java.lang.OutOfMemoryError: Java heap space",
                "The executor can't start, exit code 137",
                "FATAL: password authentication failed"
            })
    void whatExplainsAFailureIsKept(String text) {
        assertThat(MASKED.error(text + "\n\tat org.example.Job.main(Job.java:3)"))
                .isEqualTo(text);
    }

    @Test
    void oneSettingSendsNoFreeText() {
        Scrubber none = new Scrubber(TextMode.NONE, KNOWN);

        assertThat(Arrays.asList(none.error("x"), none.description("count at Job.java:3"), none.planDetail("x")))
                .containsOnlyNulls();
        assertThat(MASKED.planDetail("x")).isNull();
    }

    @Test
    void textIsCappedAndASecretAtTheCapIsNotHalfShown() {
        String text = "x ".repeat(497) + "lanternfish" + " y".repeat(1_000_000);

        assertThat(PLAIN.error(text)).hasSizeLessThanOrEqualTo(1000).doesNotContain("lant");
    }

    @Test
    void onlyAllowedSettingsPass() {
        Map<String, String> sent = SettingsAllowList.filter(
                Map.of(
                        "spark.executor.memory", "4g",
                        "spark.master", "spark://admin:opensesame@api:6443",
                        "spark.executor.extraJavaOptions", "-Dx=y",
                        "spark.sql.shop.password", "123456",
                        "spark.shop.pin", "1234"),
                MASKED);

        assertThat(sent).isEqualTo(Map.of("spark.executor.memory", "4g", "spark.master", "spark://admin:***@api:6443"));
    }
}
