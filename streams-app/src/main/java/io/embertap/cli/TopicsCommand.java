package io.embertap.cli;

import io.embertap.config.ServiceSettings;
import io.embertap.topology.Topics;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "topics", description = "Prints every topic with its settings, and the least ACLs, as a shell script.")
final class TopicsCommand implements Runnable {
    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public void run() {
        System.out.print(script(ServiceSettings.from(settings.read(), true)));
    }

    static String script(ServiceSettings settings) {
        Topics topics = settings.topics();
        List<String> lines = new ArrayList<>();
        lines.add("# Set BOOTSTRAP to HOST:PORT, and SERVICE and SPARK to principals such as User:embertap.");
        lines.add("");
        lines.add(
                "# Topics. Their partition counts must never change. Where segment.bytes is refused, it is left out.");
        for (Topics.Spec topic : topics.all(settings.partitions())) {
            lines.add(create(topic, settings)
                    + topic.withBrokersSegments()
                            .map(plainer -> " ||\n  " + create(plainer, settings))
                            .orElse(""));
        }
        lines.add("");
        lines.add("# Spark drivers only write events.");
        lines.add(acl("SPARK", "--operation Write --topic " + topics.events()));
        lines.add("# Optional: with this, `doctor` on a Spark node can also see whether the service reads them.");
        lines.add(acl("SPARK", "--operation Describe --group " + topics.applicationId()));
        lines.add("");
        lines.add("# The service. To let it create its topics itself, add --operation Create to the first line.");
        String prefixed = " --resource-pattern-type prefixed";
        lines.add(acl(
                "SERVICE",
                "--operation Read --operation Write --operation DescribeConfigs --topic " + topics.prefix() + "."
                        + prefixed));
        lines.add(acl("SERVICE", "--operation Read --group " + topics.applicationId()));
        lines.add(acl("SERVICE", "--operation Write --transactional-id " + topics.applicationId() + "-" + prefixed));
        return String.join("\n", lines) + "\n";
    }

    private static String create(Topics.Spec topic, ServiceSettings settings) {
        StringBuilder line =
                new StringBuilder("kafka-topics.sh --bootstrap-server \"$BOOTSTRAP\" --create --if-not-exists --topic "
                        + topic.name() + " --partitions " + topic.partitions());
        if (settings.replicas() != null) {
            line.append(" --replication-factor ").append(settings.replicas());
        }
        topic.settings()
                .forEach((key, value) ->
                        line.append(" --config ").append(key).append('=').append(value));
        return line.toString();
    }

    private static String acl(String principal, String grant) {
        return "kafka-acls.sh --bootstrap-server \"$BOOTSTRAP\" --add --allow-principal \"$" + principal + "\" "
                + grant;
    }
}
