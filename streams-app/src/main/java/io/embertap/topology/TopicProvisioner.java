package io.embertap.topology;

import static java.util.Objects.requireNonNull;

import io.embertap.startup.SetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Creates the topics that are missing, and refuses those that would give wrong verdicts or lose state. */
final class TopicProvisioner {
    private static final String ANSWER_TIMEOUT_MS = "15000";
    private static final int VISIBILITY_ATTEMPTS = 50;
    private static final List<String> VITAL_SETTINGS =
            List.of(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, TopicConfig.CLEANUP_POLICY_CONFIG);

    private final Admin admin;
    private final KafkaAccess access;
    private final Topics topics;

    /**
     * What was found.
     *
     * @param stateId changes whenever the changelog does, so that local state of an earlier one is never reused
     */
    record Layout(String stateId, int eventPartitions) {}

    private TopicProvisioner(Admin admin, KafkaAccess access) {
        this.admin = admin;
        this.access = access;
        topics = access.topics();
    }

    static Layout provision(KafkaAccess access) throws InterruptedException {
        Map<String, Object> settings = access.clientSettings("setup");
        if (settings.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, ANSWER_TIMEOUT_MS) == null) {
            settings.putIfAbsent(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, ANSWER_TIMEOUT_MS);
        }
        try (Admin admin = Admin.create(settings)) {
            return new TopicProvisioner(admin, access).provision();
        } catch (ExecutionException | KafkaException e) {
            throw new SetupException(explain(e, access), e);
        }
    }

    private static String explain(Exception failure, KafkaAccess access) {
        if (failure.getCause() instanceof TimeoutException) {
            return "no Kafka answers at " + access.servers()
                    + ". Check the address, the broker's advertised listeners and kafka.security.protocol, or run"
                    + " `embertap doctor` with the same settings.";
        }
        String remedy = failure.getCause() instanceof AuthorizationException
                ? " `embertap topics` prints the topics and ACLs that the service needs."
                : "";
        return "cannot use Kafka at " + access.servers() + ": " + SetupException.rootMessage(failure) + remedy;
    }

    private Layout provision() throws ExecutionException, InterruptedException {
        Map<String, TopicDescription> found = describe();
        TopicDescription events = found.get(topics.events());
        TopicDescription changelog = found.get(topics.changelog(Topics.RUN_STORE));
        int partitions = events != null
                ? events.partitions().size()
                : changelog != null ? changelog.partitions().size() : access.partitions();
        if (changelog != null && changelog.partitions().size() != partitions) {
            throw new SetupException(topics.events() + " has " + partitions
                    + " partitions, but the stored state was built on "
                    + changelog.partitions().size() + ". Runs would be split between partitions. Delete "
                    + topics.events() + " so that it is made again, or start afresh with another topic.prefix.");
        }
        List<Topics.Spec> specs = topics.all(partitions);
        for (Topics.Spec spec : specs) {
            TopicDescription existing = found.get(spec.name());
            if (existing == null) {
                create(spec);
            } else {
                checkPartitions(spec, existing.partitions().size());
                checkSettings(spec);
            }
        }
        // A new topic takes a moment to reach every broker.
        for (int attempt = 0; found.size() < specs.size(); attempt++) {
            if (attempt == VISIBILITY_ATTEMPTS) {
                throw new SetupException(
                        "Kafka at " + access.servers() + " accepted the new topics but does not list them");
            }
            Thread.sleep(200);
            found = describe();
        }
        Uuid changelogId =
                requireNonNull(found.get(topics.changelog(Topics.RUN_STORE))).topicId();
        return new Layout(changelogId.toString(), partitions);
    }

    private Map<String, TopicDescription> describe() throws ExecutionException, InterruptedException {
        List<String> names = topics.all(1).stream().map(Topics.Spec::name).toList();
        Map<String, TopicDescription> found = new HashMap<>();
        for (KafkaFuture<TopicDescription> answer :
                admin.describeTopics(names).topicNameValues().values()) {
            try {
                found.put(answer.get().name(), answer.get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
            }
        }
        return found;
    }

    private void create(Topics.Spec spec) throws InterruptedException {
        Optional<Short> replicas = Optional.ofNullable(access.replicas()).map(Integer::shortValue);
        try {
            admin.createTopics(List.of(new NewTopic(spec.name(), Optional.of(spec.partitions()), replicas)
                            .configs(spec.settings())))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            boolean refused = e.getCause() instanceof PolicyViolationException
                    || e.getCause() instanceof InvalidConfigurationException
                    || e.getCause() instanceof InvalidRequestException;
            Optional<Topics.Spec> plainer = spec.withBrokersSegments().filter(any -> refused);
            if (plainer.isPresent()) {
                create(plainer.get());
                return;
            }
            // Another replica may have started at the same moment.
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw new SetupException(
                        "cannot create the topic " + spec.name() + ": " + SetupException.rootMessage(e)
                                + " An administrator can make it from the output of `embertap topics`.",
                        e);
            }
        }
    }

    private void checkPartitions(Topics.Spec spec, int partitions) {
        if (spec.name().startsWith(topics.applicationId()) && partitions != spec.partitions()) {
            throw new SetupException(spec.name() + " has " + partitions + " partitions and needs " + spec.partitions()
                    + ". Make it as `embertap topics` prints it.");
        }
    }

    private void checkSettings(Topics.Spec spec) throws ExecutionException, InterruptedException {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, spec.name());
        Config actual =
                requireNonNull(admin.describeConfigs(List.of(topic)).all().get().get(topic));
        for (String key : VITAL_SETTINGS) {
            String wanted = spec.settings().get(key);
            ConfigEntry entry = actual.get(key);
            if (wanted == null || entry == null || wanted.equals(entry.value())) {
                continue;
            }
            // A listener that started first may have made the events topic with the broker's defaults.
            if (entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG || !trySet(topic, key, wanted)) {
                throw new SetupException(spec.name() + " has " + key + "=" + entry.value() + " and needs " + wanted
                        + ". Set it as `embertap topics` prints it.");
            }
        }
    }

    private boolean trySet(ConfigResource topic, String key, String value) throws InterruptedException {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
        try {
            admin.incrementalAlterConfigs(Map.of(topic, List.of(change))).all().get();
            return true;
        } catch (ExecutionException refused) {
            return false;
        }
    }
}
