package io.embertap.config;

import static java.util.Objects.requireNonNullElse;

import io.embertap.cluster.WatchedCluster;
import io.embertap.hadoop.HadoopClient;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings under {@code clusters.}, whose middle part is a cluster's name. */
final class ClusterSettings {
    private static final Pattern KEY =
            Pattern.compile("clusters\\.(.+?)\\.(?:standalone|kubernetes|yarn)\\b.*|clusters\\.([^.]+).*");

    private ClusterSettings() {}

    static Map<String, WatchedCluster> from(RawSettings raw) {
        Map<String, WatchedCluster> clusters = new TreeMap<>();
        for (String key : raw.keys()) {
            Matcher parts = KEY.matcher(key);
            if (parts.matches()) {
                String name = requireNonNullElse(parts.group(1), parts.group(2));
                read(raw, name).ifPresent(cluster -> clusters.put(name, cluster));
            }
        }
        return clusters;
    }

    private static Optional<WatchedCluster> read(RawSettings raw, String name) {
        String prefix = "clusters." + name + ".";
        Optional<List<URI>> masters = raw.find(ServiceKeys.MASTERS.named(name));
        Optional<Path> kubeconfig = raw.find(ServiceKeys.KUBECONFIG.named(name));
        Optional<String> context = raw.find(ServiceKeys.CONTEXT.named(name));
        boolean inCluster = raw.get(ServiceKeys.IN_CLUSTER.named(name));

        Optional<WatchedCluster> yarn = yarn(raw, name);
        long ways = Stream.of(yarn.isPresent(), masters.isPresent(), kubeconfig.isPresent(), inCluster)
                .filter(set -> set)
                .count();
        if (ways > 1 || (context.isPresent() && kubeconfig.isEmpty())) {
            throw new SettingException(
                    prefix
                            + "* takes one of yarn.url, standalone.url, kubernetes.kubeconfig with an optional kubernetes.context, and kubernetes.in.cluster");
        } else if (inCluster && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new SettingException(
                    prefix
                            + "kubernetes.in.cluster is set, but this is no Kubernetes pod. Set kubernetes.kubeconfig instead.");
        }
        return ways == 0 || yarn.isPresent()
                ? yarn
                : Optional.of(masters.<WatchedCluster>map(WatchedCluster.Standalone::new)
                        .orElseGet(() -> new WatchedCluster.Kubernetes(kubeconfig.orElse(null), context.orElse(null))));
    }

    private static Optional<WatchedCluster> yarn(RawSettings raw, String name) {
        String prefix = "clusters." + name + ".yarn.";
        Optional<List<URI>> managers = raw.find(ServiceKeys.RESOURCE_MANAGERS.named(name));
        Optional<Path> keytab = raw.find(ServiceKeys.KEYTAB.named(name));
        Optional<String> principal = raw.find(ServiceKeys.PRINCIPAL.named(name));
        Optional<String> user = raw.find(ServiceKeys.YARN_USER.named(name));
        Optional<Path> authorities = raw.find(ServiceKeys.AUTHORITIES.named(name));
        Optional<Long> growthWait = raw.find(ServiceKeys.GROWTH_WAIT.named(name));
        if (keytab.isPresent() != principal.isPresent()) {
            throw new SettingException(prefix + "keytab and " + prefix + "principal must be set together");
        } else if (managers.isEmpty()
                && Stream.of(keytab, user, authorities, growthWait).anyMatch(Optional::isPresent)) {
            throw new SettingException(prefix + "url must be set, since other settings under " + prefix + "* are");
        }
        return managers.map(urls -> new WatchedCluster.Yarn(
                urls,
                keytab.map(file -> new HadoopClient.Keytab(file, principal.orElseThrow()))
                        .orElse(null),
                user.orElse(null),
                authorities.orElse(null),
                growthWait.orElse(null)));
    }

    static @Nullable List<URI> addresses(String text) {
        List<String> addresses = Pattern.compile("\\s*,\\s*")
                .splitAsStream(text)
                .map(one -> one.contains("://") ? one : "http://" + one)
                .toList();
        boolean valid = !addresses.isEmpty()
                && addresses.stream()
                        .allMatch(one -> one.matches("https?://([\\w.-]+|\\[[\\da-fA-F:]+])(:\\d{1,5})?(/[\\w./-]*)?"));
        return valid ? addresses.stream().map(URI::create).toList() : null;
    }
}
