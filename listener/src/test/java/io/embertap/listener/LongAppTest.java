package io.embertap.listener;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.EventScrubber;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.TextMode;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.send.EventBuffer;
import io.embertap.listener.send.Sender;
import io.embertap.listener.send.Transport;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.RunKey;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.Success$;
import org.apache.spark.executor.ExecutorMetrics;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.apache.spark.scheduler.cluster.ExecutorInfo;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.info.GraphLayout;
import scala.Option;
import scala.collection.immutable.Map$;
import scala.collection.immutable.Nil$;

/** Everything that the listener holds in the driver is reached from its recorder. */
class LongAppTest {
    private final SparkConf conf = new SparkConf(false);
    private final ListenerSettings settings = new ListenerSettings(Map.of());
    private final AppInfo app = new AppInfo();
    private final EventBuffer buffer = new EventBuffer(settings.bufferBytes);
    private final Heartbeats heartbeats = new Heartbeats(settings, app, buffer, AppLink.of(conf));
    private final Sender sender = new Sender(
            buffer,
            new Drain(),
            events -> EventScrubber.scrub(events, new Scrubber(TextMode.MASKED, Credentials.in(Map.of()))),
            heartbeats::next,
            5000);
    private final Recorder recorder = new Recorder(
            settings,
            app,
            buffer,
            heartbeats,
            sender,
            AppLink.of(conf),
            new LateSecrets(Credentials.in(Map.of())),
            List.of());

    @Test
    void holdsNoMoreAfter100000StagesThanAfter30000() {
        // Lambdas are among what is measured.
        System.setProperty("jol.magicFieldOffset", "true");
        sender.identify(RunKey.of("prod", "app", null, 1));
        sender.start();

        long early = sizeAfter(0, 30_000);
        long late = sizeAfter(30_000, 100_000);

        sender.finish();
        assertThat(buffer.droppedEvents()).isZero();
        assertThat(late).isLessThanOrEqualTo(early + early / 100);
    }

    private long sizeAfter(int from, int to) {
        for (int id = from; id < to; id++) {
            runStage(id);
            if (id % 5000 == 4999) {
                assertThat(sender.flush(TimeUnit.MINUTES.toNanos(1))).isTrue();
            }
        }
        return GraphLayout.parseInstance(recorder).totalSize();
    }

    /** Each has an executor and a query of its own, and Spark's bus loses the end of every other one. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private void runStage(int id) {
        String executor = String.valueOf(id);
        scala.collection.immutable.List none = Nil$.MODULE$;
        StageInfo stage = new StageInfo(id, 0, "count", 1, none, none, "", null, none, Option.empty(), 0, false, 0);
        Properties properties = new Properties();
        properties.setProperty("spark.sql.execution.id", executor);
        TaskInfo task = new TaskInfo(id, 0, 0, 0, 1000, executor, "host", TaskLocality.ANY(), false);
        ExecutorMetrics memory = new ExecutorMetrics(new long[] {1L << 30});

        recorder.executorAdded(
                new SparkListenerExecutorAdded(id, executor, new ExecutorInfo("host", 1, Map$.MODULE$.empty())));
        recorder.stageSubmitted(new SparkListenerStageSubmitted(stage, properties));
        recorder.taskStart(new SparkListenerTaskStart(id, 0, task));
        recorder.taskEnd(new SparkListenerTaskEnd(id, 0, "ResultTask", Success$.MODULE$, task, memory, null));
        if (id % 2 == 0) {
            recorder.stageCompleted(new SparkListenerStageCompleted(stage));
        }
        recorder.executorRemoved(new SparkListenerExecutorRemoved(id, executor, "idle"));
    }

    private static final class Drain implements Transport {
        @Override
        public Transport.Outcome send(String key, byte[] batch) {
            return Transport.Outcome.DELIVERED;
        }

        @Override
        public void open() {}

        @Override
        public String destination() {
            return "nowhere";
        }

        @Override
        public String trouble() {
            return "none";
        }

        @Override
        public void close() {}
    }
}
