package io.embertap.listener.canary;

/** Puts an error on one line of the report. The canary has only its own data, so no message holds a secret row. */
final class Errors {
    private static final int MAX_LENGTH = 300;
    private static final int MAX_CAUSES = 20;

    private Errors() {}

    static String describe(Throwable error) {
        Throwable root = error;
        for (int depth = 0; root.getCause() != null && depth < MAX_CAUSES; depth++) {
            root = root.getCause();
        }
        String line = root.toString().split("\\R", 2)[0];
        return line.length() > MAX_LENGTH ? line.substring(0, MAX_LENGTH) + "..." : line;
    }
}
