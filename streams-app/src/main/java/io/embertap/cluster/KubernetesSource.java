package io.embertap.cluster;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.Capacity;
import io.embertap.startup.SetupException;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and watches pods, nodes, quotas, autoscalers' events and PodGroups. It writes nothing. */
final class KubernetesSource implements CapacitySource {
    private static final long PAGE_SIZE = 500;
    private static final int REQUEST_TIMEOUT_MS = 10_000;
    private static final Duration LIST_TIMEOUT = Duration.ofMinutes(5);

    private final @Nullable Path kubeconfig;
    private final @Nullable String context;
    private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
    private final NodeGroups groups = new NodeGroups();
    private @Nullable KubernetesClient client;
    private @Nullable SharedIndexInformer<Pod> drivers;

    KubernetesSource(@Nullable Path kubeconfig, @Nullable String context) {
        this.kubeconfig = kubeconfig;
        this.context = context;
    }

    @Override
    public Capacity read(Map<String, String> driverPods) throws WatchException, InterruptedException {
        try {
            KubernetesClient api = client == null ? connect() : client;
            // An open watch goes on looking healthy after the server has hung, or the right to it was withdrawn.
            api.pods()
                    .inAnyNamespace()
                    .list(new ListOptionsBuilder().withLimit(1L).build());
        } catch (RuntimeException | ExecutionException | TimeoutException e) {
            close();
            Throwable cause = e instanceof ExecutionException ? e.getCause() : e;
            throw WatchException.ofStatus(
                    cause instanceof KubernetesClientException refusal ? refusal.getCode() : 0,
                    SetupException.rootMessage(e));
        }
        if (!informers.stream().allMatch(SharedIndexInformer::isWatching)) {
            if (!informers.stream().allMatch(SharedIndexInformer::isRunning)) {
                close();
            }
            throw new WatchException(WatchException.Reason.STALE, "a watch of the API server has broken off");
        }
        List<Pod> pods = all(Pod.class);
        Gangs gangs = new Gangs(pods.stream().anyMatch(Gangs::namesGroup) ? podGroups() : List.of());
        return new KubernetesCapacity(driverPods, groups, gangs, all(Event.class), Instant.now())
                .of(pods, all(Node.class), all(ResourceQuota.class));
    }

    /** They are optional: the cluster may have no Volcano, or the watch no right to them. */
    private List<GenericKubernetesResource> podGroups() {
        try {
            return requireNonNull(client)
                    .genericKubernetesResources(Gangs.POD_GROUPS)
                    .inAnyNamespace()
                    .list(new ListOptionsBuilder().withResourceVersion("0").build())
                    .getItems();
        } catch (KubernetesClientException absent) {
            return List.of();
        }
    }

    @Override
    public List<DriverExit> exits() {
        return drivers == null
                ? List.of()
                : drivers.getStore().list().stream()
                        .flatMap(pod -> DriverExit.of(pod).stream())
                        .toList();
    }

    private KubernetesClient connect() throws ExecutionException, InterruptedException, TimeoutException {
        Config config =
                kubeconfig == null ? Config.autoConfigure(null) : Config.fromKubeconfig(context, kubeconfig.toFile());
        config.setRequestTimeout(REQUEST_TIMEOUT_MS);
        config.setRequestRetryBackoffLimit(0);
        KubernetesClient api = new KubernetesClientBuilder().withConfig(config).build();
        client = api;
        watch(api.pods()
                .inAnyNamespace()
                .withoutField("status.phase", "Succeeded")
                .withoutField("status.phase", "Failed"));
        // The watch above never shows how a pod ended.
        drivers = watch(api.pods().inAnyNamespace().withLabel("spark-role", "driver"));
        watch(api.nodes());
        watch(api.resourceQuotas().inAnyNamespace());
        for (String reason : KubernetesCapacity.SCALE_UP_REASONS) {
            watch(api.v1().events().inAnyNamespace().withField("reason", reason));
        }
        return api;
    }

    private <T extends HasMetadata> SharedIndexInformer<T> watch(Informable<T> resources)
            throws ExecutionException, InterruptedException, TimeoutException {
        SharedIndexInformer<T> informer =
                resources.withLimit(PAGE_SIZE).runnableInformer(0).itemStore(new SlimStore<>());
        informers.add(informer);
        informer.start().toCompletableFuture().get(LIST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        return informer;
    }

    private <T> List<T> all(Class<T> type) {
        return informers.stream()
                .filter(informer -> informer.getApiTypeClass() == type && !informer.equals(drivers))
                .flatMap(informer -> informer.getStore().list().stream())
                .map(type::cast)
                .toList();
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
        informers.clear();
        drivers = null;
        if (client != null) {
            client.close();
            client = null;
        }
    }

    /** Drops the bulk of each object, and with it any secrets in a pod's environment. */
    private static final class SlimStore<T extends HasMetadata> extends BasicItemStore<T> {
        SlimStore() {
            super(Cache::metaNamespaceKeyFunc);
        }

        @Override
        public T put(String key, T item) {
            item.getMetadata().setManagedFields(List.of());
            item.getMetadata().getAnnotations().keySet().retainAll(Gangs.ANNOTATIONS);
            if (item instanceof Pod pod) {
                Stream.concat(pod.getSpec().getContainers().stream(), pod.getSpec().getInitContainers().stream())
                        .forEach(container -> {
                            container.setEnv(List.of());
                            container.setCommand(List.of());
                            container.setArgs(List.of());
                            container.setVolumeMounts(List.of());
                        });
            } else if (item instanceof Node node && node.getStatus() != null) {
                node.getStatus().setImages(List.of());
            }
            return super.put(key, item);
        }
    }
}
