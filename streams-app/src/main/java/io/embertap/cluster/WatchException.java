package io.embertap.cluster;

/** Why a cluster's capacity cannot be read just now. */
public final class WatchException extends Exception {
    private static final long serialVersionUID = 1;

    /** The kinds of cause, for the metric. */
    public enum Reason {
        REFUSED,
        UNREACHABLE,
        STALE
    }

    private final Reason reason;

    public WatchException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    static WatchException ofStatus(int status, String message) {
        return new WatchException(status == 401 || status == 403 ? Reason.REFUSED : Reason.UNREACHABLE, message);
    }

    public Reason reason() {
        return reason;
    }
}
