package io.embertap.cluster;

import io.embertap.capacity.Capacity;
import io.embertap.startup.SetupException;
import io.fabric8.kubernetes.api.model.Event;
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

/** Lists and watches pods, nodes, quotas and autoscalers' events. It writes nothing. */
final class KubernetesSource implements CapacitySource {
    private static final long PAGE_SIZE = 500;
    private static final int REQUEST_TIMEOUT_MS = 10_000;
    private static final Duration LIST_TIMEOUT = Duration.ofMinutes(5);

    private final @Nullable Path kubeconfig;
    private final @Nullable String context;
    private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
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
        return new KubernetesCapacity(driverPods, all(Event.class), Instant.now())
                .of(all(Pod.class), all(Node.class), all(ResourceQuota.class));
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
            item.getMetadata().setAnnotations(Map.of());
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
