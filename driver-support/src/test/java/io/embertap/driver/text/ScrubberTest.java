package io.embertap.driver.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.Text.Kind;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScrubberTest {
    private static final Credentials KNOWN = Credentials.in(Map.of("spark.hadoop.fs.s3a.secret.key", "lanternfish"));
    private static final Scrubber PLAIN = new Scrubber(TextMode.PLAIN, KNOWN);
    private static final Scrubber MASKED = new Scrubber(TextMode.MASKED, KNOWN);

    @Test
    void halfASecretAtTheCutIsNotSent() {
        String text = "failed " + "x ".repeat(744) + "lanternfish";

        assertThat(Traces.shorten(text)).startsWith("failed").doesNotContain("lant");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db/shop?user=shop&password=opensesame&ssl=true",
                "jdbc:mysql://shop:opensesame@db/shop",
                "jdbc:mysql://shop:opensesame#1@db/shop?ssl=true",
                "jdbc:oracle:thin:shop/opensesame@db:1521:orcl",
                "jdbc:sqlserver://db;user=shop;PWD={open;opensesame}",
                "login failed with password opensesame",
                "{\"api_key\": \"two words opensesame\"}",
                "Authorization: Bearer opensesame",
                "Map(token -> opensesame)",
                "CREATE USER shop IDENTIFIED BY 'opensesame'",
                "https://store.example.com/blob?sv=1&sig=opensesame",
                "access denied for lanternfish",
                "export --api-key opensesame --verbose",
                "sync -token opensesame",
                "sync with token opensesame7f3a",
                "sk-proj-opensesame0123456789abcdef"
            })
    void credentialsAreRemovedEvenFromPlainText(String text) {
        for (Kind kind : List.of(Kind.ERROR, Kind.NAME, Kind.LABEL, Kind.DESCRIPTION, Kind.PATH, Kind.PROSE)) {
            assertThat(PLAIN.scrub(kind, text))
                    .doesNotContain("opensesame", "lanternfish")
                    .contains("***");
            assertThat(String.valueOf(MASKED.scrub(kind, text))).doesNotContain("opensesame", "lanternfish");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PASSWORD=",
                "passwd ",
                "Passphrase is ",
                "pwd:",
                "secret ",
                "TOKEN=",
                "credentials=",
                "signature=",
                "AccountKey=",
                "authorization: basic ",
                "--auth ",
                "Bearer ",
                "identified by "
            })
    void oneCueAloneIsEnough(String cue) {
        assertThat(MASKED.name(cue + "marigold")).isEqualTo(cue + "***");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WHERE mail = 'marigold@example.com'",
                "SET region=marigold",
                "SELECT 1 -- it's for marigold",
                "SELECT r'\\', 'marigold', r'\\'",
                "SELECT '\\', 'marigold'",
                "spark.sql(\"\"\"a \"marigold\" b\"\"\")",
                "Spark Connect - plan { literal { string: \"marigold\" } literal { long: 4111 } }",
                "Listing leaf files and directories for 40 paths:<br/>s3://b/t/name=Mary marigold, ...",
                "no such user: marigold@example.com",
                "name IN (\"marigold\")",
                "WHERE name = 'O''Neil marigold'",
                "cut off inside 'marigold",
                "SELECT * FROM parquet.`/lake/*/patient=marigold`",
                "load /patient=marigold",
                "SELECT * FROM parquet.`s3://bucket/people/name=marigold`",
                "select a from t where card in (4111111111111111)"
            })
    void literalsAreMaskedByDefault(String text) {
        assertThat(MASKED.scrub(Kind.DESCRIPTION, text)).doesNotContain("marigold", "4111");
        assertThat(PLAIN.scrub(Kind.DESCRIPTION, text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WHERE kind='password reset' AND name='marigold' AND why='password change'",
                "WHERE url LIKE '%token=abc%' AND name='marigold' AND url NOT LIKE '%sig=1%'",
                "WHERE secret=upper('Bob marigold') AND path='/a=1'",
            })
    void aLiteralThatLooksLikeACredentialUnmasksNoOther(String text) {
        assertThat(MASKED.scrub(Kind.DESCRIPTION, text)).doesNotContain("marigold");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "query72",
                "signups: daily",
                "tokenize: passengers",
                "count at Signups.scala:42",
                "collect at /srv/secrets.py:7",
                "SELECT a / b = c FROM t",
                "Bob's load of 2026-12-28, step 3",
                "token refresh for key accounts",
                "collect at /srv/jöbs/q72.py:12",
                "Выгрузка заказов 7",
                "SELECT q72.a FROM db.t1 q72 JOIN `my table` b ON q72.id=b.id"
            })
    void namesAreKept(String text) {
        assertThat(MASKED.scrub(Kind.DESCRIPTION, text)).isEqualTo(text);
        assertThat(MASKED.name(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        file:/srv/out/c1                            | file:/srv/out/c1
        abfss://raw@lake.dfs.core.windows.net/2026  | abfss://raw@lake.dfs.core.windows.net/2026
        s3://b/people/name=Mary Jones/age=3/part-0  | s3://b/people/name=***
        s3a://lake/2026-*/patient=Mary              | s3a://lake/2026-*/patient=***
        s3a://lake/*=Mary                           | s3a://lake/*=***
        /home/mary.jones@example.com/out            | /home/***/out
        https://store.example.com/t?customer=7      | https://store.example.com/t
        """)
    void aPathIsKeptUpToItsFirstPartitionValue(String path, String sent) {
        assertThat(MASKED.scrub(Kind.PATH, path)).isEqualTo(sent);
    }

    @Test
    void anAddressLeavesANameButStaysInALabel() {
        assertThat(MASKED.name("export for mary@example.com")).isEqualTo("export for ***");
        assertThat(MASKED.label("oncall@example.com")).isEqualTo("oncall@example.com");
    }

    @Test
    void oneSettingSendsNoFreeText() {
        Scrubber none = new Scrubber(TextMode.NONE, KNOWN);

        assertThat(Stream.of(Kind.ERROR, Kind.DESCRIPTION, Kind.PATH, Kind.PROSE)
                        .map(kind -> none.scrub(kind, "count at Job.java:3")))
                .containsOnlyNulls();
        assertThat(MASKED.scrub(Kind.PROSE, "x")).isNull();
    }

    @Test
    void textIsCappedAndASecretAtTheCapIsNotHalfShown() {
        String text = "x ".repeat(497) + "lanternfish" + " y".repeat(1_000_000);

        assertThat(PLAIN.scrub(Kind.ERROR, text)).hasSizeLessThanOrEqualTo(1000).doesNotContain("lant");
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
