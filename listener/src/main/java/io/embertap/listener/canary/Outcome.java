package io.embertap.listener.canary;

/** How the trial of one check came out. */
final class Outcome {
    enum Kind {
        PASSED("safe and working"),
        NOT_WORKING("safe, but NOT WORKING"),
        UNSAFE("NOT SAFE"),
        NOT_TRIED("not tried");

        final String words;

        Kind(String words) {
            this.words = words;
        }

        Outcome because(String reason) {
            return new Outcome(this, reason);
        }
    }

    final Kind kind;

    /** One or more whole sentences. */
    final String reason;

    private Outcome(Kind kind, String reason) {
        this.kind = kind;
        this.reason = reason;
    }

    boolean failed() {
        return kind == Kind.NOT_WORKING || kind == Kind.UNSAFE;
    }
}
