package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.StandaloneCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Apps of the kinds on which listeners tend to fail. */
class DifficultAppsIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @Tag("full")
    @Test
    void streamingThroughSparksOwnKafkaConnector() throws Exception {
        String kafka = bench.service().kafka;
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
            admin.createTopics(List.of(new NewTopic(bench.name, 1, (short) 1)))
                    .all()
                    .get();
        }
        Path connector = bench.project.root().resolve("system-tests/target/kafka-connector");

        String output = bench.run(
                bench.job("TopicCounter")
                        .set("spark.jars", connector + "/*.jar")
                        .arguments(kafka, bench.name),
                4);

        assertThat(output).contains("300 records");
        JsonNode stream = bench.service().ended(bench.name).at("/streams/0");
        assertThat(stream.path("name").asText()).isEqualTo("counts");
        assertThat(stream.path("inputRows").asInt()).isEqualTo(300);
        assertThat(stream.path("batches").asInt()).isEqualTo(3);
    }

    @Tag("full")
    @Test
    void oneAppIdInTwoClusters() throws Exception {
        // Each master is told to use the name as the app id, so the two runs really share one.
        RunningService service = bench.service();
        for (String cluster : List.of("east", "west")) {
            StandaloneCluster standalone = new StandaloneCluster(bench.spark(4), bench.children, bench.directory);
            standalone.startMaster("-Dspark.master.useAppNameAsAppId.enabled=true");
            standalone.startWorker(2);
            String tasks = cluster.equals("east") ? "3" : "5";
            bench.run(
                    bench.job("ManyTasks")
                            .set("spark.master", standalone.url())
                            .set("spark.embertap.cluster", cluster)
                            .arguments(tasks),
                    4);
            standalone.close();
        }

        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.apps(bench.name))
                        .extracting(
                                app -> app.path("appId").asText(),
                                app -> app.path("cluster").asText(),
                                app -> app.at("/totals/numCompleteTasks").asInt())
                        .containsExactly(tuple(bench.name, "west", 5), tuple(bench.name, "east", 3)));
        assertThat(service.json("/api/v1/apps/" + bench.name).path("cluster").asText())
                .isEqualTo("west");
    }

    @Tag("full")
    @Test
    void aHugePlanIsCutShort() throws Exception {
        JsonNode app = bench.profile(bench.job("HugePlan"), bench.name);

        assertThat(app.at("/sqlExecutions/0/planTruncated").asBoolean()).isTrue();
        assertThat(app.at("/jobCounts/succeeded").asInt()).isEqualTo(1);
        assertThat(app.path("complete").asBoolean()).isTrue();
    }

    @Tag("full")
    @Test
    void eventsThatSparksBusDropsMakeTheProfileIncomplete() throws Exception {
        Children.Child job = bench.start(
                bench.job("ManyTasks")
                        .set("spark.scheduler.listenerbus.eventqueue.shared.capacity", "3")
                        .arguments("5000"),
                4);

        assertThat(job.finish(Bench.JOB_LIMIT)).containsPattern("queue.shared.numDroppedEvents=[1-9]");
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(bench.service().apps(bench.name))
                        .singleElement()
                        .satisfies(app -> {
                            assertThat(app.at("/missing/inSparkBus").asLong()).isPositive();
                            assertThat(app.path("complete").asBoolean()).isFalse();
                            assertThat(app.path("recommendationCount").asInt()).isZero();
                        }));
        assertThat(bench.service().findings(bench.name)).isEmpty();
    }
}
