package io.embertap.listener.canary;

/** Embertap's checks, in the order in which they are tried. */
enum Check {
    RESULT("result check"),
    SHUFFLE("shuffle check"),
    SEAL("seal");

    final String title;

    Check(String title) {
        this.title = title;
    }
}
