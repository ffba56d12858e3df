package io.embertap.listener;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.ListenerSettings;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.send.EventBuffer;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ResourceProfileAdded;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.spark.SparkConf;
import org.apache.spark.resource.ExecutorResourceRequests;
import org.apache.spark.resource.ResourceProfileBuilder;
import org.apache.spark.resource.TaskResourceRequests;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;
import scala.collection.immutable.Map$;
import scala.collection.immutable.Nil$;

class RecorderTest {
    private Heartbeats heartbeats;

    @ParameterizedTest
    @CsvSource({
        "spark.executor.heartbeatInterval, 3600000",
        "spark.executor.heartbeatInterval, 3600s",
        "spark.driver.metrics.pollingInterval, 60min"
    })
    void aDriverThatPostsItsMetricsHourlyIsNotTakenForStuckInBetween(String key, String value) {
        recorder(Map.of(key, value));

        assertThat(heartbeats.staleAfterMs).isEqualTo(Duration.ofHours(3).toMillis());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @SuppressWarnings({"unchecked", "rawtypes"})
    void aStagesOwnProfileNeedsOtherExecutorsOnlyUnderDynamicAllocation(boolean dynamic) {
        Recorder recorder = recorder(Map.of("spark.dynamicAllocation.enabled", String.valueOf(dynamic)));
        scala.collection.immutable.List none = Nil$.MODULE$;

        recorder.executorAdded(
                new SparkListenerExecutorAdded(1, "1", new ExecutorInfo("host", 1, Map$.MODULE$.empty())));
        recorder.stageSubmitted(new SparkListenerStageSubmitted(
                new StageInfo(0, 0, "count", 1, none, none, "", null, none, Option.empty(), 7, false, 0),
                new Properties()));

        Heartbeat heartbeat = heartbeats.next();
        assertThat(heartbeat.starvedMs != null).isEqualTo(dynamic);
        assertThat(heartbeat.unscheduledMs != null).isEqualTo(!dynamic);
    }

    @Test
    void aResourceProfileIsCopiedWithEachOfItsPools() {
        ResourceProfileAdded copied = LifecycleEvents.resourceProfile(new ResourceProfileBuilder()
                .require(new ExecutorResourceRequests()
                        .memory("2g")
                        .memoryOverhead("512m")
                        .offHeapMemory("1g")
                        .pysparkMemory("256m"))
                .require(new TaskResourceRequests().cpus(2))
                .build());

        assertThat(List.of(copied.heapBytes, copied.overheadBytes, copied.offHeapBytes, copied.pythonBytes))
                .containsExactly(2048L << 20, 512L << 20, 1024L << 20, 256L << 20);
        assertThat(copied.taskCpus).isEqualTo(2);
    }

    private Recorder recorder(Map<String, String> spark) {
        ListenerSettings settings = new ListenerSettings(spark);
        AppLink link = AppLink.of(new SparkConf(false));
        EventBuffer buffer = new EventBuffer(settings.bufferBytes);
        heartbeats = new Heartbeats(settings, new AppInfo(), buffer, link);
        return new Recorder(settings, new AppInfo(), buffer, heartbeats, null, link, null, List.of());
    }
}
