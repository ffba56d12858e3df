package io.embertap.cluster;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Numbers the choices of nodes that pods make. A number outlasts its pods, so that past apps can still be judged. */
final class NodeGroups {
    private static final int KEPT_UNUSED = 50;

    private final Map<NodeChoice, Integer> numbers = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<NodeChoice> inUse = new HashSet<>();

    /** Starts a snapshot, and forgets the choices that have been unused for longest. */
    void turn() {
        while (numbers.size() > inUse.size() + KEPT_UNUSED) {
            numbers.remove(numbers.keySet().iterator().next());
        }
        inUse.clear();
    }

    int of(Pod pod) {
        NodeChoice choice = NodeChoice.of(pod.getSpec());
        inUse.add(choice);
        // From its text, so that every replica gives the same number.
        return numbers.computeIfAbsent(choice, first -> first.toString().hashCode() | 1);
    }

    List<Integer> admitting(Node node) {
        return numbers.entrySet().stream()
                .filter(group -> group.getKey().admits(node))
                .map(Map.Entry::getValue)
                .toList();
    }
}
