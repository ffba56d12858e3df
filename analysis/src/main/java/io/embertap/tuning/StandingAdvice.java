package io.embertap.tuning;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a run is being told. While it runs, the set of settings is replaced only whole, so that it stays consistent, and
 * only for a real change, so that it does not flap.
 *
 * @param givenAt when these recommendations replaced others
 * @param backedAt when the rules last gave them all
 * @param verdictsBackedAt the same for the verdicts
 */
public record StandingAdvice(
        List<Recommendation> recommendations,
        List<Verdict> verdicts,
        long givenAt,
        long backedAt,
        long verdictsBackedAt) {
    public static final StandingAdvice NONE = new StandingAdvice(List.of(), List.of(), 0, 0, 0);

    private static final long LEAST_STAY_MS = 60_000;
    private static final long WITHDRAW_AFTER_MS = 300_000;
    private static final double SAME_WITHIN = 1.5;

    /** What stands once the rules have spoken again about a run that goes on. */
    public StandingAdvice after(StandingAdvice fresh, long now) {
        boolean backed = covers(fresh.recommendations, recommendations);
        boolean news = recommendations.isEmpty()
                || (backed ? !covers(recommendations, fresh.recommendations) : hasNewProperty(fresh));
        boolean replace = (news && (recommendations.isEmpty() || now - givenAt >= LEAST_STAY_MS))
                || (!backed && now - backedAt >= WITHDRAW_AFTER_MS);

        Map<FindingType, Verdict> byType = new LinkedHashMap<>();
        fresh.verdicts.forEach(verdict -> byType.put(verdict.type(), verdict));
        boolean verdictsCurrent = verdicts.stream().allMatch(verdict -> byType.containsKey(verdict.type()))
                || now - verdictsBackedAt >= WITHDRAW_AFTER_MS;
        if (!verdictsCurrent) {
            verdicts.forEach(verdict -> byType.putIfAbsent(verdict.type(), verdict));
        }
        return new StandingAdvice(
                replace ? fresh.recommendations : recommendations,
                List.copyOf(byType.values()),
                replace ? now : givenAt,
                replace || backed ? now : backedAt,
                verdictsCurrent ? now : verdictsBackedAt);
    }

    /** For when a rule has failed, so that its silence is not taken for a cure. */
    public StandingAdvice keepingVerdictsOf(StandingAdvice before) {
        Map<FindingType, Verdict> byType = new LinkedHashMap<>();
        verdicts.forEach(verdict -> byType.put(verdict.type(), verdict));
        before.verdicts.forEach(verdict -> byType.putIfAbsent(verdict.type(), verdict));
        return new StandingAdvice(recommendations, List.copyOf(byType.values()), givenAt, backedAt, verdictsBackedAt);
    }

    /** Whether a change is being held back, so that the rules must run again even if nothing happens. */
    public boolean lags(StandingAdvice fresh) {
        return !covers(fresh.recommendations, recommendations)
                || !covers(recommendations, fresh.recommendations)
                || verdicts.size() != fresh.verdicts.size();
    }

    private boolean hasNewProperty(StandingAdvice fresh) {
        return fresh.recommendations.stream()
                .anyMatch(next -> recommendations.stream()
                        .noneMatch(given -> given.property().equals(next.property())));
    }

    private static boolean covers(List<Recommendation> all, List<Recommendation> some) {
        return some.stream().allMatch(one -> all.stream().anyMatch(other -> alike(one, other)));
    }

    private static boolean alike(Recommendation one, Recommendation other) {
        Long size = Sizes.parseBytes(one.recommended(), 1);
        Long otherSize = Sizes.parseBytes(other.recommended(), 1);
        return one.property().equals(other.property())
                && (one.recommended().equals(other.recommended())
                        || (size != null
                                && otherSize != null
                                && Math.max(size, otherSize) < SAME_WITHIN * Math.min(size, otherSize)));
    }
}
