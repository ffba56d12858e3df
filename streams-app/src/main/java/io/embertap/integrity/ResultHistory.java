package io.embertap.integrity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.embertap.profile.Comparison;
import io.embertap.profile.Divergence;
import io.embertap.profile.Divergence.Doubt;
import io.embertap.profile.Sighting;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The different results that one query has given over one input. The one given most often is taken to be right. */
public final class ResultHistory {
    private static final int MAX_VARIANTS = 4;
    private static final int MAX_SETTINGS = 50;

    public long lastSeenAt;
    private List<Variant> variants = new ArrayList<>();

    public Comparison add(Sighting sighting, double tolerance) {
        Variant own = variants.stream()
                .filter(variant -> variant.sighting.result().matches(sighting.result(), tolerance))
                .findFirst()
                .orElse(null);
        Variant rival = variants.stream()
                .filter(variant -> !variant.equals(own))
                .max(Comparator.comparingInt(variant -> variant.count))
                .orElse(null);
        boolean first = variants.isEmpty();
        List<Doubt> doubts = new ArrayList<>();
        int count;
        if (own != null) {
            count = ++own.count;
            doubts.add(Doubt.SEEN_BEFORE);
        } else {
            count = 1;
            if (variants.size() > 1 && variants.stream().allMatch(variant -> variant.count == 1)) {
                doubts.add(Doubt.NEVER_REPEATS);
            }
            admit(sighting);
        }
        boolean agrees = rival == null || count > rival.count;
        return new Comparison(
                sighting.runId(), first, agrees ? null : divergence(sighting, requireNonNull(rival), doubts));
    }

    private void admit(Sighting sighting) {
        if (variants.size() == MAX_VARIANTS) {
            variants.remove(Collections.min(variants, Comparator.comparingInt(variant -> variant.count)));
        }
        variants.add(new Variant(sighting));
    }

    private static Divergence divergence(Sighting sighting, Variant rival, List<Doubt> doubts) {
        QueryResult result = sighting.result();
        QueryResult reference = rival.sighting.result();
        boolean floatsOnly = digest(sighting).sameExactPart(digest(rival.sighting));
        // Large terms that cancel leave an error far above the tolerance.
        if ((floatsOnly && result.drifts && !result.floatBitsDiffer(reference))
                || (result.singular && digest(sighting).rows == digest(rival.sighting).rows)) {
            doubts.add(Doubt.ROUNDING);
        }
        if (result.userCode) {
            doubts.add(Doubt.USER_CODE);
        }
        if (!Objects.equals(result.engineKey, reference.engineKey)) {
            doubts.add(Doubt.OTHER_ENGINE);
        }
        if (result.rewritableInput) {
            doubts.add(Doubt.REWRITABLE_INPUT);
        }
        return new Divergence(
                requireNonNull(result.queryKey),
                requireNonNull(result.inputKey),
                side(sighting),
                side(rival.sighting),
                rival.count,
                floatsOnly,
                doubts,
                changes(rival.sighting.settings(), sighting.settings()));
    }

    private static List<Divergence.SettingChange> changes(Map<String, String> reference, Map<String, String> current) {
        return Stream.concat(reference.keySet().stream(), current.keySet().stream())
                .distinct()
                .sorted()
                .filter(property -> !Objects.equals(reference.get(property), current.get(property)))
                .limit(MAX_SETTINGS)
                .map(property -> new Divergence.SettingChange(property, reference.get(property), current.get(property)))
                .toList();
    }

    private static Divergence.Side side(Sighting sighting) {
        return new Divergence.Side(
                sighting.runId(),
                sighting.appId(),
                sighting.appName(),
                sighting.cluster(),
                sighting.result().sqlId,
                sighting.result().time,
                digest(sighting).rows);
    }

    private static ResultDigest digest(Sighting sighting) {
        return requireNonNull(sighting.result().digest);
    }

    /** A result, as it was first seen. */
    private static final class Variant {
        final Sighting sighting;
        int count = 1;

        @JsonCreator
        Variant(@JsonProperty("sighting") Sighting sighting) {
            this.sighting = sighting;
        }
    }
}
