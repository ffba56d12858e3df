package io.embertap.finding;

/** The gravest first. Only {@code CRITICAL} pages. */
public enum Severity {
    CRITICAL,
    WARNING,
    INFO
}
