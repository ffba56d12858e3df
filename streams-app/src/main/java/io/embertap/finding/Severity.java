package io.embertap.finding;

/** Only {@code CRITICAL} pages. */
public enum Severity {
    CRITICAL,
    WARNING,
    INFO
}
