package io.embertap.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A YARN cluster's running nodes, and the partitions that their labels make. */
final class YarnNodes {
    private final JsonNode nodes;
    private final Map<String, String> idByWebAddress = new HashMap<>();

    /** The labels whose nodes also take requests that name none. */
    private final Set<String> shared = new HashSet<>();

    YarnNodes(JsonNode nodes, JsonNode labels) {
        this.nodes = nodes;
        nodes.forEach(node -> idByWebAddress.put(
                node.path("nodeHTTPAddress").asText(), node.path("id").asText()));
        labels.findParents("exclusivity").stream()
                .filter(label -> !label.path("exclusivity").asBoolean())
                .forEach(label -> shared.add(label.path("name").asText()));
    }

    /** The same in every snapshot. */
    static int group(String label) {
        return label.isEmpty() ? Capacity.ANY_NODE : label.hashCode() | 1;
    }

    List<Capacity.Node> list(UnaryOperator<Amounts> counted) {
        return nodes.valueStream()
                .map(node -> {
                    String label = node.at("/nodeLabels/0").asText();
                    Amounts size = counted.apply(size(node));
                    return new Capacity.Node(
                            node.path("id").asText(),
                            size,
                            size.minus(used(node)),
                            shared.contains(label) ? List.of(Capacity.ANY_NODE, group(label)) : List.of(group(label)));
                })
                .sorted(Comparator.comparing(Capacity.Node::name))
                .toList();
    }

    Amounts total() {
        return nodes.valueStream().map(YarnNodes::size).reduce(Amounts.NONE, Amounts::plus);
    }

    /** An app names its master's node by that node's web address. */
    String idAt(String webAddress) {
        return idByWebAddress.getOrDefault(webAddress, WatchedApp.Holding.UNKNOWN_NODE);
    }

    boolean labelled() {
        return nodes.valueStream().anyMatch(node -> !node.path("nodeLabels").isEmpty());
    }

    /** Amazon's, Google's and Azure's machines all have such names. */
    boolean inCloud() {
        return nodes.valueStream()
                .anyMatch(node -> node.path("nodeHostName").asText().matches(".*\\.internal(\\..*)?"));
    }

    private static Amounts size(JsonNode node) {
        return node.has("totalResource")
                ? YarnSizes.of(node.path("totalResource"))
                : used(node).plus(YarnSizes.of(node, "availMemoryMB", "availableVirtualCores"));
    }

    private static Amounts used(JsonNode node) {
        return node.has("usedResource")
                ? YarnSizes.of(node.path("usedResource"))
                : YarnSizes.of(node, "usedMemoryMB", "usedVirtualCores");
    }
}
