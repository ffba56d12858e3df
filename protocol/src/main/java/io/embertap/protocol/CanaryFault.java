package io.embertap.protocol;

/** A query of the canary whose answer is known, and came out otherwise with no fault planted. */
public final class CanaryFault implements Event {
    /** The query, in words. */
    @Text(Text.Kind.NAME)
    public String query = "";

    public int runs;
    public int wrongRuns;

    /** The canary makes up its own data, so its answers are nobody's secret. */
    @Text(Text.Kind.ID)
    public String expected = "";

    /** The first of the wrong answers. */
    @Text(Text.Kind.ID)
    public String actual = "";
}
