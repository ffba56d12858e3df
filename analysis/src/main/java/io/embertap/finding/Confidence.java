package io.embertap.finding;

/** Whether the evidence proves the finding, or something harmless could look the same. */
public enum Confidence {
    SUSPECTED,
    CONFIRMED
}
