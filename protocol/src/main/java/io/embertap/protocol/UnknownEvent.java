package io.embertap.protocol;

/** Stands in for a kind that a newer producer sent. */
public final class UnknownEvent implements Event {}
