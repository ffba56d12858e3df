package io.embertap.tuning.shape;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static java.util.Objects.requireNonNull;

import io.embertap.profile.Machine;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows cloud machine types by how their makers name them, so that a new size of a known family needs no entry. */
public final class Machines {
    private static final Pattern GOOGLE = Pattern.compile("(\\w+)-(standard|highmem|highcpu)-(\\d{1,3})(?:-lssd)?");
    private static final Pattern GOOGLE_CUSTOM = Pattern.compile("(?:\\w+-)?custom-(\\d{1,3})-(\\d{3,8})(?:-ext)?");
    private static final Pattern GOOGLE_A2 = Pattern.compile("a2-(high|ultra)gpu-([1248])g");
    private static final Pattern AMAZON = Pattern.compile("([cmrig])(\\d)([a-z]*)\\.(\\d{0,2})(x?)large");
    private static final Pattern AZURE = Pattern.compile("standard_([defl])(\\d{1,3})[abdimps]*_v([2-6])");
    private static final Pattern AZURE_DS = Pattern.compile("standard_ds?(1?)([1-5])_v2");
    private static final Pattern AZURE_T4 = Pattern.compile("standard_nc(4|8|16|64)as_t4_v3");
    private static final Pattern GPU_SIZE = Pattern.compile("(\\d{2,3}) ?gb");

    /** In MiB. */
    private static final Map<String, Integer> GPU_MEMORY = Map.ofEntries(
            Map.entry("p4", 8192),
            Map.entry("k80", 12_288),
            Map.entry("t4", 15_109),
            Map.entry("p100", 16_384),
            Map.entry("v100", 16_384),
            Map.entry("l4", 23_034),
            Map.entry("a10", 23_028),
            Map.entry("a10g", 23_028),
            Map.entry("a100", 40_960),
            Map.entry("l20", 46_068),
            Map.entry("l40s", 46_068),
            Map.entry("h100", 81_559),
            Map.entry("h200", 143_771));

    private Machines() {}

    public static Optional<Machine> named(String type) {
        return Stream.<Function<String, @Nullable Machine>>of(Machines::google, Machines::amazon, Machines::azure)
                .map(maker -> maker.apply(type.toLowerCase(Locale.ROOT)))
                .filter(Objects::nonNull)
                .filter(machine -> machine.cores() > 0)
                .findFirst();
    }

    /** Takes names such as {@code T4}, {@code nvidia-tesla-t4} and {@code A100 80GB}. */
    public static @Nullable Long gpuMemory(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        Matcher size = GPU_SIZE.matcher(lower);
        if (size.find()) {
            return Long.parseLong(size.group(1)) * GIB;
        }
        return Pattern.compile("[^a-z0-9]+")
                .splitAsStream(lower)
                .filter(GPU_MEMORY::containsKey)
                .map(model -> requireNonNull(GPU_MEMORY.get(model)) * MIB)
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Machine google(String type) {
        Matcher custom = GOOGLE_CUSTOM.matcher(type);
        Matcher a2 = GOOGLE_A2.matcher(type);
        Matcher stock = GOOGLE.matcher(type);
        if (custom.matches()) {
            return machine(type, number(custom, 1), number(custom, 2) / 1024.0, 0, "");
        } else if (a2.matches()) {
            boolean ultra = a2.group(1).equals("ultra");
            int gpus = number(a2, 2);
            return machine(type, 12 * gpus, (ultra ? 170.0 : 85.0) * gpus, gpus, ultra ? "80gb" : "a100");
        } else if (!stock.matches()) {
            return null;
        }
        int cores = number(stock, 3);
        String family = stock.group(1);
        double perCore = switch (stock.group(2)) {
            case "standard" -> family.matches("n1|c4") ? 3.75 : family.equals("c4d") ? 3.875 : 4;
            case "highmem" -> family.equals("n1") ? 6.5 : family.matches("c4d?") ? 7.75 : 8;
            default -> family.equals("n1") ? 0.9 : family.matches("e2|n2d?") ? 1 : family.equals("c4d") ? 1.875 : 2;
        };
        int gpus = !family.equals("g2") ? 0 : cores % 24 == 0 ? cores / 12 : 1;
        return machine(type, cores, perCore * cores, gpus, "l4");
    }

    private static @Nullable Machine amazon(String type) {
        Matcher name = AMAZON.matcher(type);
        // The first generations follow no rule.
        if (!name.matches() || number(name, 2) < 3) {
            return null;
        }
        int size = name.group(4).isEmpty() ? 1 : number(name, 4);
        int cores = name.group(5).isEmpty() ? 2 : 4 * size;
        boolean old = number(name, 2) < 5;
        if (!name.group(1).equals("g")) {
            double perCore = switch (name.group(1)) {
                case "c" -> old ? 1.875 : type.startsWith("c5n.") ? 2.625 : 2;
                case "m" -> type.startsWith("m3.") ? 3.75 : 4;
                default -> type.matches("(r3|r4|i3)\\..*") ? 7.625 : 8;
            };
            return machine(type, cores, perCore * cores, 0, "");
        }
        String gpu = Map.of("4dn", "t4", "5", "a10g", "6", "l4").get(name.group(2) + name.group(3));
        return gpu == null ? null : machine(type, cores, 4.0 * cores, size == 48 ? 8 : size % 12 == 0 ? 4 : 1, gpu);
    }

    private static @Nullable Machine azure(String type) {
        Matcher t4 = AZURE_T4.matcher(type);
        Matcher ds = AZURE_DS.matcher(type);
        Matcher name = AZURE.matcher(type);
        if (t4.matches()) {
            int cores = number(t4, 1);
            return machine(type, cores, cores * (cores < 16 ? 7 : 6.875), cores == 64 ? 4 : 1, "t4");
        } else if (ds.matches()) {
            // These are numbered in order of size: DS3 and DS12 have four cores.
            boolean large = !ds.group(1).isEmpty();
            int cores = Math.min(20, 1 << (number(ds, 2) - (large ? 0 : 1)));
            return machine(type, cores, cores * (large ? 7 : 3.5), 0, "");
        } else if (!name.matches()) {
            return null;
        }
        int cores = number(name, 2);
        int version = number(name, 3);
        boolean intel = !type.matches("standard_\\D\\d+a.*");
        // The largest sizes have less for each core than the rest of their series.
        double most = version == 3 && cores == 64 && intel ? 432 : version <= 5 || !intel ? 672 : Double.MAX_VALUE;
        double gibibytes = switch (name.group(1)) {
            case "f" -> (version < 6 ? 2.0 : type.contains("ms_") ? 8 : 4) * cores;
            case "d" -> 4.0 * cores;
            case "e" -> Math.min(most, 8.0 * cores);
            default -> 8.0 * cores;
        };
        return machine(type, cores, gibibytes, 0, "");
    }

    private static Machine machine(String type, int cores, double gibibytes, int gpus, String gpu) {
        return new Machine(
                type, cores, Math.round(gibibytes * 1024) * MIB, null, gpus, gpus == 0 ? null : gpuMemory(gpu));
    }

    private static int number(Matcher name, int group) {
        return Integer.parseInt(name.group(group));
    }
}
