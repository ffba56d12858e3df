package io.embertap.listener.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DriverWatchTest {
    private static final Map<String, String> FRAMES = Map.of(
            "query", "org.apache.spark.sql.execution.SQLExecution$#withNewExecutionId0",
            "stream", "org.apache.spark.sql.execution.streaming.runtime.StreamExecution#runStream",
            "commit", "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter#commitJob",
            "list", "org.apache.spark.sql.execution.datasources.InMemoryFileIndex#listLeafFiles",
            "rules", "org.apache.spark.sql.catalyst.rules.RuleExecutor#execute",
            "notebook", "py4j.ClientServerConnection#waitForCommands",
            "thrift", "org.apache.thrift.server.TThreadPoolServer#serve",
            "connect", "org.apache.spark.sql.connect.service.SparkConnectServer$#main");

    @ParameterizedTest
    @CsvSource({
        "commit query, commit",
        "list, file_listing",
        "rules query, planning",
        "query stream, query",
        "list query stream, file_listing",
        "list stream,",
        "notebook,",
        "thrift,",
        "connect,"
    })
    void onlyAThreadAtSparksWorkCanHang(String stack, String place) {
        StackTraceElement[] frames = Stream.of(stack.split(" "))
                .map(name -> FRAMES.get(name).split("#"))
                .map(frame -> new StackTraceElement(frame[0], frame[1], null, 1))
                .toArray(StackTraceElement[]::new);

        assertThat(DriverWatch.placeOf(frames)).isEqualTo(place);
    }
}
