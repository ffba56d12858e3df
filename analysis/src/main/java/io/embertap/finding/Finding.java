package io.embertap.finding;

import io.embertap.driver.app.FindingType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A problem, from when it fires until it resolves.
 *
 * @param labels the owner labels on which all its apps agree
 * @param victims the apps to stop to end a confirmed deadlock
 * @param muted whether it would be critical, had its apps not muted its type
 * @param resolution why it no longer fires
 */
public record Finding(
        String id,
        String type,
        Severity severity,
        Confidence confidence,
        State state,
        String cluster,
        List<String> runIds,
        List<String> appIds,
        Map<String, String> labels,
        String summary,
        Map<String, Object> evidence,
        String remedy,
        @Nullable List<String> victims,
        boolean muted,
        long firedAt,
        @Nullable Long resolvedAt,
        @Nullable Resolution resolution) {

    /** A resolved finding never fires again: the same problem later is a new finding. */
    public enum State {
        FIRING,
        RESOLVED
    }

    /** Only one of these means that the problem is gone. */
    public enum Resolution {
        CLEARED,
        /** It has fired for its set time. */
        EXPIRED,
        APP_ENDED
    }

    public boolean is(FindingType known) {
        return type.equals(known.id());
    }

    /** Whether it has stopped firing though nothing was put right, and so still marks its runs. */
    public boolean leftAsItWas() {
        return resolution == Resolution.EXPIRED || resolution == Resolution.APP_ENDED;
    }

    public Finding resolve(long now, Resolution why) {
        return new Finding(
                id,
                type,
                severity,
                confidence,
                State.RESOLVED,
                cluster,
                runIds,
                appIds,
                labels,
                summary,
                evidence,
                remedy,
                victims,
                muted,
                firedAt,
                Math.max(now, firedAt),
                why);
    }
}
