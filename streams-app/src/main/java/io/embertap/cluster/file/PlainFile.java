package io.embertap.cluster.file;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.embertap.driver.app.Platform;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.Machine;
import io.embertap.protocol.Strings;
import io.embertap.tuning.shape.Machines;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A description by cores, memory and GPUs: a few lines that someone typed, or one of the forms of NVIDIA's tools. */
final class PlainFile {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?(?:([mgt])i?b?)?");
    private static final Set<String> TYPED_KEYS = Set.of(
            "cores",
            "numcores",
            "cpucores",
            "cpus",
            "memory",
            "memorygb",
            "gpus",
            "gpu",
            "gpumemory",
            "workers",
            "numworkers",
            "nodes",
            "instancetype",
            "platform",
            "driver",
            "name");

    private PlainFile() {}

    static ClusterDescription read(JsonNode root) throws IOException {
        JsonNode top = root.path("config").isObject() ? root.path("config") : root;
        JsonNode nested = field(top, "worker", "workerconfig", "workerinfo", "system");
        JsonNode properties = field(root, "sparkproperties");
        JsonNode worker = nested.isObject() ? nested : top;
        boolean typed = !nested.isObject() && properties.isMissingNode();
        for (String key : (Iterable<String>) worker::fieldNames) {
            if (typed && !TYPED_KEYS.contains(plain(key))) {
                throw new IOException("'" + Strings.clip(key, 60)
                        + "' is no known key. Use cores, memory, gpus, gpu, workers," + " instanceType or platform");
            }
        }
        String platformName = field(root, "platform").asText();
        Platform platform = Platform.named(platformName).orElse(null);
        if (!platformName.isEmpty() && platform == null) {
            throw new IOException("platform must be one of " + Platform.ids());
        }
        Set<String> fixed = new TreeSet<>();
        properties.path("enforced").fieldNames().forEachRemaining(fixed::add);
        Stream.of("preserve", "exclude")
                .flatMap(list -> properties.path(list).valueStream())
                .forEach(key -> fixed.add(key.asText()));
        JsonNode gpu = field(worker, "gpu").isMissingNode() ? field(root, "gpu") : field(worker, "gpu");
        JsonNode driver = field(top, "driver", "masterconfig", "driverinfo");
        int workers = count(worker, 1, "workers", "numworkers", "nodes");
        return new ClusterDescription(
                platform,
                typed || nested.isObject() ? machine(worker, gpu) : null,
                driver.isObject() ? machine(driver, MissingNode.getInstance()) : null,
                workers == 0 ? null : workers,
                fixed,
                List.of());
    }

    private static Machine machine(JsonNode node, JsonNode gpu) throws IOException {
        String type = field(node, "instancetype").asText();
        Machine stock = Machines.named(type).orElse(new Machine(null, 0, 0, null, 0, null));
        int cores = count(node, 1, "cores", "numcores", "cpucores", "cpus");
        long memory = Math.max(size(node, "memory", 0), size(node, "memorygb", GIB));
        cores = cores > 0 ? cores : stock.cores();
        memory = memory > 0 ? memory : stock.memoryBytes();
        if (cores == 0 || memory == 0) {
            throw new IOException(
                    (type.isEmpty() ? "" : "the machine type " + Strings.clip(type, 60) + " is not known, and ")
                            + "it does not give a node's "
                            + (cores == 0 ? "cores, as in 'cores: 16'" : "memory, as in 'memory: 64g'"));
        }
        String model = gpu.isTextual() ? gpu.asText() : field(gpu, "name").asText();
        long gpuMemory = Math.max(size(gpu, "memory", 0), size(node, "gpumemory", 0));
        int gpus = Math.max(count(gpu, 0, "count"), count(node, 0, gpu.isNumber() ? "gpu" : "gpus"));
        Long known = gpuMemory > 0
                ? Long.valueOf(gpuMemory)
                : model.isEmpty() ? stock.gpuMemoryBytes() : Machines.gpuMemory(model);
        if (known == null && !model.isEmpty()) {
            throw new IOException(
                    "the GPU " + Strings.clip(model, 60) + " is not known. Give its size, as in 'gpuMemory: 24g'");
        }
        return new Machine(
                stock.type(),
                cores,
                memory,
                null,
                gpus > 0 ? gpus : Math.max(stock.gpus(), known == null ? 0 : 1),
                known);
    }

    /** Returns 0 if it is not given. */
    private static int count(JsonNode node, int least, String... keys) throws IOException {
        JsonNode value = field(node, keys);
        String text = value.asText().trim().replaceAll("\\.0+$", "");
        if (value.isMissingNode()) {
            return 0;
        } else if (!text.matches("\\d{1,5}") || Integer.parseInt(text) < least) {
            throw new IOException(keys[0] + " must be a whole number from " + least + " to 99999, not "
                    + Strings.clip(value.toString(), 60));
        }
        return Integer.parseInt(text);
    }

    /** Returns 0 if it is not given. A bare number could be mebibytes or gibibytes, so it needs a key that says which. */
    private static long size(JsonNode node, String key, long bareUnit) throws IOException {
        JsonNode value = field(node, key);
        Matcher size = SIZE.matcher(value.asText().trim().toLowerCase(Locale.ROOT));
        if (value.isMissingNode()) {
            return 0;
        }
        long unit = !size.matches() ? 0 : size.group(2) == null ? bareUnit : MIB << (10 * "mgt".indexOf(size.group(2)));
        double bytes = unit == 0 ? 0 : Double.parseDouble(size.group(1)) * unit;
        if (bytes < GIB || bytes > 1024.0 * 1024 * GIB) {
            throw new IOException(key + " must be a size of 1g or more with its unit, such as 64g, not "
                    + Strings.clip(value.toString(), 60));
        }
        return (long) bytes / MIB * MIB;
    }

    /** Finds a key however its words are cased and joined. */
    private static JsonNode field(JsonNode node, String... keys) {
        return node.propertyStream()
                .filter(entry -> List.of(keys).contains(plain(entry.getKey())))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }
}
