package io.embertap.cluster;

import static java.util.Objects.requireNonNullElse;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.AppShape;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Strings;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns Kubernetes' objects into one snapshot. */
final class KubernetesCapacity {
    /** The cluster autoscaler's and Karpenter's. */
    static final List<String> SCALE_UP_REASONS = List.of("TriggeredScaleUp", "Nominated");

    /** From the first such event, since a node that never comes can be promised again for good. */
    private static final Duration SCALE_UP_LIMIT = Duration.ofMinutes(15);

    private static final int MAX_MESSAGE_LENGTH = 300;
    private static final String DEFAULT_SCHEDULER = "default-scheduler";

    private final Map<String, String> driverPods;
    private final Set<String> scalingUp = new HashSet<>();
    private final NodeGroups groups;
    private final Gangs gangs;

    KubernetesCapacity(
            Map<String, String> driverPods, NodeGroups groups, Gangs gangs, List<Event> scaleUps, Instant now) {
        this.groups = groups;
        this.gangs = gangs;
        this.driverPods = driverPods;
        Map<String, Instant> firstPromised = new HashMap<>();
        scaleUps.forEach(event -> firstPromised.merge(
                event.getInvolvedObject().getNamespace() + "/"
                        + event.getInvolvedObject().getName(),
                Instant.parse(requireNonNullElse(
                        event.getFirstTimestamp(), event.getMetadata().getCreationTimestamp())),
                BinaryOperator.minBy(Comparator.<Instant>naturalOrder())));
        firstPromised.forEach((pod, at) -> {
            if (at.plus(SCALE_UP_LIMIT).isAfter(now)) {
                scalingUp.add(pod);
            }
        });
    }

    Capacity of(List<Pod> pods, List<Node> nodes, List<ResourceQuota> quotas) {
        groups.turn();
        Map<String, Amounts> used = new HashMap<>();
        Map<String, Amounts> daemons = new HashMap<>();
        Map<String, Amounts> leaving = new HashMap<>();
        Map<String, List<Pod>> apps = new TreeMap<>();
        for (Pod pod : pods) {
            Amounts size = PodSizes.of(pod.getSpec());
            if (pod.getMetadata().getDeletionTimestamp() != null) {
                leaving.merge(pod.getMetadata().getNamespace(), size, Amounts::plus);
                continue;
            }
            if (isBound(pod)) {
                used.merge(pod.getSpec().getNodeName(), size, Amounts::plus);
                if (pod.getMetadata().getOwnerReferences().stream()
                        .anyMatch(owner -> owner.getKind().equals("DaemonSet"))) {
                    daemons.merge(pod.getSpec().getNodeName(), size, Amounts::plus);
                }
            }
            String appId = driverPods.getOrDefault(key(pod), label(pod, "spark-app-selector"));
            if (appId != null) {
                apps.computeIfAbsent(appId, none -> new ArrayList<>()).add(pod);
            }
        }
        // The apps come first, since their requests make the groups that nodes are sorted into.
        List<WatchedApp> watchedApps = apps.entrySet().stream()
                .map(app -> watched(app.getKey(), app.getValue()))
                .toList();
        return new Capacity(
                ClusterManager.KUBERNETES,
                "",
                nodes.stream()
                        .filter(node -> node.getStatus() != null)
                        .map(node -> node(node, used, daemons))
                        .sorted(Comparator.comparing(Capacity.Node::name))
                        .toList(),
                ResourceQuotas.onEveryPod(quotas, leaving),
                watchedApps,
                List.of(),
                ResourceQuotas.onPriorityClasses(quotas),
                null);
    }

    private Capacity.Node node(Node node, Map<String, Amounts> used, Map<String, Amounts> daemons) {
        String name = node.getMetadata().getName();
        Amounts allocatable = PodSizes.amounts(node.getStatus().getAllocatable(), resource -> resource);
        List<Integer> admitted = new ArrayList<>();
        if (node.getSpec() == null || !Boolean.TRUE.equals(node.getSpec().getUnschedulable())) {
            admitted.add(Capacity.ANY_NODE);
            admitted.addAll(groups.admitting(node));
        }
        return new Capacity.Node(
                name,
                allocatable.minus(daemons.getOrDefault(name, Amounts.NONE)),
                allocatable.minus(used.getOrDefault(name, Amounts.NONE)),
                admitted);
    }

    private WatchedApp watched(String appId, List<Pod> pods) {
        pods.sort(Comparator.comparing((Pod pod) -> pod.getMetadata().getCreationTimestamp())
                .thenComparing(KubernetesCapacity::key));
        List<Pod> executors =
                pods.stream().filter(KubernetesCapacity::isExecutor).toList();
        List<Pod> placed =
                executors.stream().filter(KubernetesCapacity::isBound).toList();
        Optional<Pod> driver = pods.stream().filter(pod -> !isExecutor(pod)).findFirst();

        List<WatchedApp.Holding> holdings = new ArrayList<>();
        driver.ifPresent(pod ->
                holdings.add(new WatchedApp.Holding(pod.getSpec().getNodeName(), PodSizes.of(pod.getSpec()), true)));
        Map<String, Amounts> byNode = new TreeMap<>();
        executors.forEach(pod -> byNode.merge(
                requireNonNullElse(pod.getSpec().getNodeName(), ""), PodSizes.of(pod.getSpec()), Amounts::plus));
        byNode.forEach((node, size) -> holdings.add(new WatchedApp.Holding(node.isEmpty() ? null : node, size, false)));

        Set<String> servedProfiles =
                placed.stream().map(KubernetesCapacity::profile).collect(Collectors.toSet());
        // Help for any one of its executors is help for the app.
        Optional<WatchedApp.Request> request = driver.flatMap(this::driverRequest)
                .or(() -> executors.stream()
                        .filter(pod -> !servedProfiles.contains(profile(pod)))
                        .map(this::request)
                        .max(Comparator.comparingInt(KubernetesCapacity::hope)));
        Pod first = driver.orElse(pods.get(0));
        return new WatchedApp(
                appId,
                first.getMetadata().getNamespace(),
                driver.map(pod -> pod.getMetadata().getName()).orElse(null),
                driver.map(pod -> label(pod, "sparkoperator.k8s.io/app-name")).orElse(null),
                Instant.parse(first.getMetadata().getCreationTimestamp()).toEpochMilli(),
                requireNonNullElse(first.getSpec().getPriority(), 0),
                holdings,
                placed.size(),
                request.orElse(null),
                placed.stream()
                        .flatMap(KubernetesCapacity::waitReasons)
                        .findFirst()
                        .orElse(null),
                driver.isEmpty() || executors.isEmpty() ? null : shape(driver.get(), executors.get(0)),
                null);
    }

    private AppShape shape(Pod driver, Pod executor) {
        Amounts driverSize = PodSizes.of(driver.getSpec());
        Amounts executorSize = PodSizes.of(executor.getSpec());
        String driverClass = requireNonNullElse(driver.getSpec().getPriorityClassName(), "");
        return new AppShape(
                driverSize,
                groups.of(driver),
                executorSize,
                groups.of(executor),
                driverClass.equals(executor.getSpec().getPriorityClassName()) ? "" : driverClass,
                gangs.admitsTogether(driver, driverSize.plus(executorSize)));
    }

    private static Stream<String> waitReasons(Pod pod) {
        return Stream.concat(
                        pod.getStatus().getInitContainerStatuses().stream(),
                        pod.getStatus().getContainerStatuses().stream())
                .filter(container ->
                        container.getState() != null && container.getState().getWaiting() != null)
                .map(container ->
                        String.valueOf(container.getState().getWaiting().getReason()));
    }

    private Optional<WatchedApp.Request> driverRequest(Pod pod) {
        Amounts size = PodSizes.of(pod.getSpec());
        if (isBound(pod)) {
            return waitReasons(pod)
                    .filter(reason -> "Pending".equals(pod.getStatus().getPhase()))
                    .findFirst()
                    .map(reason ->
                            new WatchedApp.Request(true, size, groups.of(pod), WatchedApp.Wait.STARTING, null, reason));
        }
        return Optional.of(gangs.groupOf(pod)
                .filter(Gangs.PodGroup::pending)
                .map(group -> new WatchedApp.Request(
                        true,
                        group.minResources(),
                        groups.of(pod),
                        WatchedApp.Wait.GROUP_PENDING,
                        null,
                        group.message() == null ? null : Strings.clip(group.message(), MAX_MESSAGE_LENGTH)))
                .orElseGet(() -> request(pod)));
    }

    private static int hope(WatchedApp.Request request) {
        return switch (request.state()) {
            case UNTRIED, UNCREATED -> 0;
            case REFUSED -> 1;
            default -> 2;
        };
    }

    private WatchedApp.Request request(Pod pod) {
        Optional<PodCondition> refusal = pod.getStatus().getConditions().stream()
                .filter(condition ->
                        condition.getType().equals("PodScheduled") && "Unschedulable".equals(condition.getReason()))
                .findFirst();
        WatchedApp.Wait state = refusal.isPresent() ? WatchedApp.Wait.REFUSED : WatchedApp.Wait.UNTRIED;
        if (!pod.getSpec().getSchedulingGates().isEmpty()) {
            state = WatchedApp.Wait.GATED;
        } else if (pod.getStatus().getNominatedNodeName() != null) {
            state = WatchedApp.Wait.PREEMPTING;
        } else if (scalingUp.contains(key(pod))) {
            state = WatchedApp.Wait.SCALING_UP;
        } else if (!isExecutor(pod)
                && !requireNonNullElse(pod.getSpec().getSchedulerName(), DEFAULT_SCHEDULER)
                        .equals(DEFAULT_SCHEDULER)) {
            state = WatchedApp.Wait.IN_BATCH_QUEUE;
        }
        return new WatchedApp.Request(
                !isExecutor(pod),
                PodSizes.of(pod.getSpec()),
                groups.of(pod),
                state,
                // The autoscaler says nothing to a pod that fits a node which it is adding for another.
                scalingUp.isEmpty()
                        ? NodeChoice.unmodelled(pod.getSpec())
                        : "an autoscaler is adding a node, which may have room",
                refusal.map(PodCondition::getMessage)
                        .map(message -> Strings.clip(message, MAX_MESSAGE_LENGTH))
                        .orElse(null));
    }

    private static boolean isBound(Pod pod) {
        return pod.getSpec().getNodeName() != null;
    }

    private static boolean isExecutor(Pod pod) {
        return "executor".equals(label(pod, "spark-role"));
    }

    private static String profile(Pod pod) {
        return requireNonNullElse(label(pod, "spark-exec-resourceprofile-id"), "0");
    }

    private static String key(Pod pod) {
        return pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
    }

    private static @Nullable String label(Pod pod, String name) {
        return pod.getMetadata().getLabels().get(name);
    }
}
