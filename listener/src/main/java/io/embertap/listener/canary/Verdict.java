package io.embertap.listener.canary;

/** How the canary ends. As for {@code embertap check}, 3 is a wrong result and 1 means that it cannot be known. */
enum Verdict {
    PASSED(0),
    UNKNOWN(1),
    WRONG_ANSWERS(3),
    CHECK_FAILED(4);

    final int exitCode;

    Verdict(int exitCode) {
        this.exitCode = exitCode;
    }
}
