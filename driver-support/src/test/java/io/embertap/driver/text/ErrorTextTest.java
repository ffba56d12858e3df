package io.embertap.driver.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.Text;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ErrorTextTest {
    private static final Scrubber MASKED = new Scrubber(TextMode.MASKED, Credentials.in(Map.of()));
    private static final String SPARK_FRAMES = "\n\tat org.apache.spark.rdd.RDD.iterator(RDD.scala:331)".repeat(200);
    private static final String ABORT =
            "Job aborted due to stage failure: Task 0 in stage 5.0 failed 4 times, most recent"
                    + " failure: Lost task 0.3 in stage 5.0 (TID 5) (node-a executor 2): ";

    /** An error with a value in it, and what is sent of it. */
    private static final Map<String, String> ERRORS = Map.of(
            ABORT
                    + "org.apache.spark.SparkException: [TASK_WRITE_FAILED] Task failed while writing rows to s3://b/out/c1."
                    + SPARK_FRAMES + "\nCaused by: com.shop.BadOrder: cannot price VALUE"
                    + "\n\tat app//com.shop.Prices.of(Prices.java:41)" + SPARK_FRAMES,
            "org.apache.spark.SparkException: [TASK_WRITE_FAILED] path s3://b/out/c1\nCaused by: com.shop.BadOrder"
                    + "\nat com.shop.Prices.of(Prices.java:41)",
            """
            org.apache.spark.api.python.PythonException: Traceback (most recent call last):
              File "/opt/spark/python/lib/pyspark.zip/pyspark/worker.py", line 9, in main
                process()
              File "/srv/etl.py", line 30, in clean
                return parse(row) == "a literal"
              File "/srv/etl.py", line 12, in parse
                return int(text)
              File "/env/lib/python3.11/site-packages/pandas/core.py", line 3, in cast
            ValueError: VALUE""" + SPARK_FRAMES,
            "org.apache.spark.api.python.PythonException\nCaused by: ValueError\nat parse(/srv/etl.py:12)\nat clean(/srv/etl.py:30)",
            "[CAST_INVALID_INPUT] The value 'VALUE' of the type \"STRING\" cannot be cast to \"DECIMAL(10,2)\" because it is"
                    + " malformed. SQLSTATE: 22018\n== DataFrame ==\n\"cast\" was called from\n/srv/etl.py:7\n",
            "[CAST_INVALID_INPUT] STRING to DECIMAL SQLSTATE: 22018\nat /srv/etl.py:7",
            "java.lang.RuntimeException: VALUE" + SPARK_FRAMES
                    + "\nCaused by: java.lang.OutOfMemoryError: Java heap space",
            "java.lang.RuntimeException\nCaused by: java.lang.OutOfMemoryError (Java heap space)",
            "Container from a bad node. Exit status: 137. Diagnostics: VALUE",
            "exit code 137");

    @Test
    void theStructureIsTheSameWhateverValueAnErrorQuotes() {
        List<String> pieces = List.of(
                "Mary",
                "Иванов",
                "山田",
                "محمد",
                "4111",
                " ",
                "\n",
                "'",
                "\"",
                "`x`",
                "[A_B] ",
                ": ",
                "com.x.YException",
                "Caused by: ",
                "SQLSTATE: 1234",
                "executor 1): ",
                "=",
                "/",
                "File \"a.py\", line 3",
                "\u2028",
                "at a.B(C.java:1)",
                "%s");
        Random random = new Random(15);
        for (int trial = 0; trial < 2000; trial++) {
            String value = random.ints(1 + random.nextInt(8), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            ERRORS.forEach((error, sent) -> assertThat(
                            MASKED.scrub(Text.Kind.ERROR, Traces.shorten(error.replace("VALUE", value))))
                    .as(value)
                    .isEqualTo(sent));
        }
    }

    @Test
    void aHugeMessageHidesNeitherTheCauseNorTheFrame() {
        String error = "java.lang.IllegalStateException: " + "a row\n".repeat(100_000) + SPARK_FRAMES
                + "\nCaused by: java.io.IOException: No space left on device\n\tat com.shop.Job.run(Job.java:3)";

        assertThat(Traces.shorten(error)).hasSizeLessThan(3000);
        assertThat(MASKED.scrub(Text.Kind.ERROR, error))
                .isEqualTo(
                        "java.lang.IllegalStateException\nCaused by: java.io.IOException (No space left on device)\nat com.shop.Job.run(Job.java:3)");
    }

    @Test
    void aScriptKeepsItsLineWhateverItOrItsDirectoryIsCalled() {
        String error = """
            Traceback (most recent call last):
              File "/env/lib/python3.11/site-packages/pyspark/worker.py", line 9, in main
              File "/srv/pyspark/tokens.py", line 7, in parse
              File "/databricks/spark/python/pyspark/util.py", line 3, in wrapper
            ValueError: Mary""";

        assertThat(MASKED.scrub(Text.Kind.ERROR, error)).isEqualTo("ValueError\nat parse(/srv/pyspark/tokens.py:7)");
    }

    @Test
    void plainAddsTheProse() {
        Scrubber plain = new Scrubber(TextMode.PLAIN, Credentials.in(Map.of()));

        assertThat(plain.scrub(
                        Text.Kind.ERROR,
                        "java.io.IOException: order 7 is gone\n\tat com.shop.Job.run(Job.java:3)" + SPARK_FRAMES))
                .isEqualTo("java.io.IOException: order 7 is gone\nat com.shop.Job.run(Job.java:3)");
    }
}
