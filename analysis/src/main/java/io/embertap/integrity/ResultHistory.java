package io.embertap.integrity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.embertap.profile.Comparison;
import io.embertap.profile.Divergence;
import io.embertap.profile.Divergence.Doubt;
import io.embertap.profile.ResultSample;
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

    public Comparison add(ResultSample sample, double tolerance) {
        Variant own = variants.stream()
                .filter(variant -> variant.sample.result().matches(sample.result(), tolerance))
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
            admit(sample);
        }
        boolean agrees = rival == null || count > rival.count;
        return new Comparison(
                sample.runId(),
                sample.result().sqlId,
                first,
                agrees ? null : divergence(sample, requireNonNull(rival), doubts));
    }

    private void admit(ResultSample sample) {
        if (variants.size() == MAX_VARIANTS) {
            variants.remove(Collections.min(variants, Comparator.comparingInt(variant -> variant.count)));
        }
        variants.add(new Variant(sample));
    }

    private static Divergence divergence(ResultSample sample, Variant rival, List<Doubt> doubts) {
        QueryResult result = sample.result();
        QueryResult reference = rival.sample.result();
        boolean floatsOnly = digest(sample).sameExactPart(digest(rival.sample));
        // Large terms that cancel leave an error far above the tolerance.
        if ((floatsOnly && result.drifts && !result.floatBitsDiffer(reference))
                || (result.singular && digest(sample).rows == digest(rival.sample).rows)) {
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
                side(sample),
                side(rival.sample),
                rival.count,
                floatsOnly,
                doubts,
                changes(rival.sample.settings(), sample.settings()));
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

    private static Divergence.Side side(ResultSample sample) {
        return new Divergence.Side(
                sample.runId(),
                sample.appId(),
                sample.appName(),
                sample.cluster(),
                sample.result().sqlId,
                sample.query(),
                sample.result().time,
                digest(sample).rows);
    }

    private static ResultDigest digest(ResultSample sample) {
        return requireNonNull(sample.result().digest);
    }

    /** A result, as it was first seen. */
    private static final class Variant {
        @JsonProperty("sighting")
        final ResultSample sample;

        int count = 1;

        @JsonCreator
        Variant(@JsonProperty("sighting") ResultSample sample) {
            this.sample = sample;
        }
    }
}
