package io.embertap.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmissionTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spark-submit job.py --jars mine                        | spark-submit --jars ours job.py --jars mine
            /opt/bin/spark-submit -v --class a.B --name=x job.jar  | /opt/bin/spark-submit -v --class a.B --name=x --jars ours job.jar
            spark-sql -S -e select --master local                  | spark-sql -S -e select --master local --jars ours
            """)
    void ourOptionsGoAfterSparksAndBeforeTheProgramsOwn(String given, String run) {
        assertThat(String.join(" ", of(given).with(Map.of("spark.jars", "ours"))))
                .isEqualTo(run);
    }

    @Test
    void settingsHaveSparksPrecedence() throws IOException {
        Path file = Files.writeString(
                directory.resolve("job.conf"), "\uFEFFspark.jars file.jar\r\nspark.plugins a.Plugin\r\nspark.x 1\r\n");
        String command =
                "spark-submit --jars first.jar --jars=flag.jar -c spark.jars=conf.jar --conf spark.x=2=3 --properties-file "
                        + file;
        Supplier<Map<String, String>> defaults = () -> Map.of("spark.y", "default");

        assertThat(of(command + " job.py --conf spark.x=4").settings(defaults))
                .isEqualTo(Map.of("spark.jars", "flag.jar", "spark.plugins", "a.Plugin", "spark.x", "2=3"));
        assertThat(of(command + " --load-spark-defaults job.py").settings(defaults))
                .containsKey("spark.y");
    }

    @Test
    void anotherProgramIsRefused() {
        assertThatThrownBy(() -> of("python job.py")).hasMessageContaining("run takes spark-submit");
    }

    private static Submission of(String command) {
        return new Submission(List.of(command.split(" ")));
    }

    @Test
    void aSettingThatTheJobGivesByFlagIsReplacedByFlag() {
        Submission job = new Submission(List.of("spark-submit", "--executor-memory", "1g", "etl.py"));

        assertThat(job.settings(Map::of)).containsEntry("spark.executor.memory", "1g");
        assertThat(job.with(Map.of("spark.executor.memory", "2g")))
                .containsExactly("spark-submit", "--executor-memory", "1g", "--executor-memory", "2g", "etl.py");
    }
}
