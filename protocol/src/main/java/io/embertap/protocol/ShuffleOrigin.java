package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;

/** What in a SQL plan could make two attempts of a shuffle's map task differ. Each list holds names alone. */
public final class ShuffleOrigin implements Event {
    public int shuffleId;

    /** Expressions that Spark itself marks as nondeterministic. */
    @Text(Text.Kind.NAME)
    public List<String> nondeterministic = new ArrayList<>();

    /** Operators that depend on the order of rows, user code, and sources that may not read the same twice. */
    @Text(Text.Kind.NAME)
    public List<String> suspects = new ArrayList<>();

    /** Order-sensitive aggregates whose partial results are what the shuffle carries. */
    @Text(Text.Kind.NAME)
    public List<String> partialAggregates = new ArrayList<>();

    /** Order-sensitive aggregates that were finished before the shuffle. */
    @Text(Text.Kind.NAME)
    public List<String> earlierAggregates = new ArrayList<>();
}
