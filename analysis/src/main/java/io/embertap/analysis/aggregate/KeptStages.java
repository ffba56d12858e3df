package io.embertap.analysis.aggregate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stages that are kept however old they get. */
final class KeptStages {
    static final int MAX_HEAVIEST = 100;
    static final int MAX_RUNNING = 200;

    /** Finished stages, by slot time, heaviest first. */
    List<Ranked> heaviest = new ArrayList<>();

    /** Keys of old stages that still run. */
    List<String> running = new ArrayList<>();

    boolean isHeavy(String key) {
        return heaviest.stream().anyMatch(ranked -> ranked.key.equals(key));
    }

    /** Ranks a finished stage, and returns the key that no longer has a place, which may be its own. */
    @Nullable
    String rank(String key, long slotTimeMs) {
        heaviest.removeIf(ranked -> ranked.key.equals(key));
        heaviest.add(new Ranked(key, slotTimeMs));
        heaviest.sort(Comparator.comparingLong(Ranked::slotTimeMs).reversed());
        return heaviest.size() > MAX_HEAVIEST ? heaviest.remove(MAX_HEAVIEST).key : null;
    }

    record Ranked(String key, long slotTimeMs) {}
}
