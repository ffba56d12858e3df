package io.embertap.protocol;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one successful SQL execution returned or wrote. Two with the same keys should have the same digest. */
public final class QueryResult implements Event {
    public long sqlId;
    public long time;

    /** Why it cannot be compared, if it cannot: a {@link ResultGap}. It then has no keys and no digest. */
    @Text(Text.Kind.ID)
    public @Nullable String unchecked;

    @Text(Text.Kind.ID)
    public @Nullable String queryKey;

    @Text(Text.Kind.ID)
    public @Nullable String inputKey;

    public @Nullable ResultDigest digest;

    /** Absent if the digest has all of the result's columns. */
    public @Nullable ResultColumns columns;

    /** Whether the digest is of a MERGE's source rows, and not of what it wrote. */
    public boolean mergeSource;

    /** Stands for the plugins and extensions that ran it, which may compute some values differently. */
    @Text(Text.Kind.ID)
    public @Nullable String engineKey;

    /** Whether it calls a UDF, which may be random or read what we cannot see. */
    public boolean userCode;

    /** Whether it adds up floating-point values, so that their order shows in the result. */
    public boolean drifts;

    /** Whether such a sum's last digit can turn a value into null or NaN. */
    public boolean singular;

    /** Whether it read a file that may have been rewritten under the same name since it was listed. */
    public boolean rewritableInput;

    /** Whether both have digests, and these show the same rows. */
    public boolean matches(QueryResult other, double tolerance) {
        return digest != null
                && other.digest != null
                && digest.matches(other.digest, tolerance)
                && !floatBitsDiffer(other);
    }

    /** Whether a floating-point value differs that cannot rightly. Another engine may round any of them otherwise. */
    public boolean floatBitsDiffer(QueryResult other) {
        return digest != null
                && other.digest != null
                && Objects.equals(engineKey, other.engineKey)
                && digest.floatBits != other.digest.floatBits;
    }
}
