package io.embertap.finding;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A problem, from when it fires until it resolves.
 *
 * @param labels the owner labels on which all its apps agree
 * @param victims the apps to stop to end a confirmed deadlock
 * @param muted whether it would be critical, had its apps not muted its type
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
        @Nullable Long resolvedAt) {

    /** A resolved finding never fires again: the same problem later is a new finding. */
    public enum State {
        FIRING,
        RESOLVED
    }

    public Finding resolve(long now) {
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
                Math.max(now, firedAt));
    }
}
