package io.embertap.hadoop;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the web servers of the NameNodes that an address such as {@code hdfs://namenode:8020} stands for. */
final class NameNodes {
    private static final String RPC = "dfs.namenode.rpc-address";
    private static final String HA = "dfs.ha.namenodes.";
    private static final String RPC_PORT = "8020";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[^]]*]|[\\w.-]*)(?::(\\d{1,5}))?");
    private static final Pattern FILE_SYSTEM = Pattern.compile("(?i)(hdfs|s?webhdfs)://([^/]+).*");

    private final HadoopSettings settings;
    private final boolean tls;

    private record Address(String host, String port) {
        static Address of(String text, String defaultPort) throws IOException {
            Matcher parts = HOST_AND_PORT.matcher(text);
            if (!parts.matches()) {
                throw notAnAddress(text);
            }
            return new Address(parts.group(1), parts.group(2) == null ? defaultPort : parts.group(2));
        }
    }

    private NameNodes(HadoopSettings settings, boolean tls) {
        this.settings = settings;
        this.tls = tls;
    }

    /** Returns at least one. An empty authority stands for the default file system. */
    static List<URI> of(HadoopSettings settings, String scheme, String authority) throws IOException {
        if (authority.isEmpty()) {
            Matcher usual = FILE_SYSTEM.matcher(defaultFileSystem(settings));
            if (!usual.matches()) {
                throw new IOException("it names no NameNode, and fs.defaultFS in "
                        + settings.directory.resolve("core-site.xml")
                        + " names none. Set HADOOP_CONF_DIR, or write hdfs://HOST:PORT/PATH");
            }
            return of(settings, scheme.equals("hdfs") ? usual.group(1) : scheme, usual.group(2));
        }
        boolean rpc = scheme.equalsIgnoreCase("hdfs");
        NameNodes nodes = new NameNodes(
                settings,
                rpc
                        ? settings.get("dfs.http.policy").equalsIgnoreCase("HTTPS_ONLY")
                        : scheme.equalsIgnoreCase("swebhdfs"));
        return nodes.find(authority, rpc);
    }

    private static String defaultFileSystem(HadoopSettings settings) {
        return settings.get(settings.get("fs.defaultFS").isEmpty() ? "fs.default.name" : "fs.defaultFS");
    }

    private List<URI> find(String authority, boolean rpc) throws IOException {
        Address typed = Address.of(authority, rpc ? RPC_PORT : webPort());
        List<String> suffixes = members(typed.host);
        if (suffixes.isEmpty() && rpc) {
            suffixes = suffixOf(typed).map(this::withPeers).orElse(List.of());
        }
        List<URI> servers = new ArrayList<>();
        for (String suffix : suffixes) {
            Address web = Address.of(
                    settings.get("dfs.namenode." + (tls ? "https" : "http") + "-address" + suffix), webPort());
            String host = Address.of(settings.get(RPC + suffix), RPC_PORT).host;
            // The setting often says only which interfaces to listen on.
            servers.add(uri(isHost(web.host) ? web.host : isHost(host) ? host : typed.host, web.port));
        }
        return servers.isEmpty() ? List.of(uri(typed.host, rpc ? webPort() : typed.port)) : servers;
    }

    /** What the keys of a nameservice's NameNodes end in, such as {@code .lake.nn1}. */
    private List<String> members(String nameservice) {
        List<String> ids = settings.list(HA + nameservice);
        return ids.isEmpty() && !settings.get(RPC + "." + nameservice).isEmpty()
                ? List.of("." + nameservice)
                : ids.stream().map(id -> "." + nameservice + "." + id).toList();
    }

    /** What the keys of the NameNode with this RPC address end in. */
    private Optional<String> suffixOf(Address rpc) {
        Pattern same = Pattern.compile(
                "(?i)" + Pattern.quote(rpc.host) + "(:" + rpc.port + ")" + (rpc.port.equals(RPC_PORT) ? "?" : ""));
        Matcher usual = FILE_SYSTEM.matcher(defaultFileSystem(settings));
        return settings.keys().stream()
                .filter(key ->
                        key.startsWith(RPC) && same.matcher(settings.get(key)).matches())
                .map(key -> key.substring(RPC.length()))
                .findFirst()
                .or(() ->
                        usual.matches() && same.matcher(usual.group(2)).matches() ? Optional.of("") : Optional.empty());
    }

    /** The NameNode that was active when an address was written down may be the standby by now. */
    private List<String> withPeers(String suffix) {
        return settings.keys().stream()
                .filter(key -> key.startsWith(HA))
                .map(key -> members(key.substring(HA.length())))
                .filter(members -> members.contains(suffix))
                .findFirst()
                .orElse(List.of(suffix));
    }

    private static boolean isHost(String host) {
        return !List.of("", "0.0.0.0", "[::]").contains(host);
    }

    private String webPort() {
        return tls ? "9871" : "9870";
    }

    private URI uri(String host, String port) throws IOException {
        return WebServers.server((tls ? "https://" : "http://") + host + ":" + port)
                .orElseThrow(() -> notAnAddress(host + ":" + port));
    }

    private static IOException notAnAddress(String text) {
        return new IOException(text + " is neither a host with a port nor a nameservice in HADOOP_CONF_DIR");
    }
}
