package io.embertap.listener.result;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.listener.support.Key;
import io.embertap.protocol.ResultDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class RowDigesterTest {
    private static final String PAIR = "k BIGINT, v DOUBLE";
    private static final long ALL = Long.MAX_VALUE;

    @Test
    void theOrderOfRowsAndOfAMapsEntriesDoesNotCount() {
        assertThat(same(digest(PAIR, ALL, row(1L, 2.0), row(3L, 4.0)), digest(PAIR, ALL, row(3L, 4.0), row(1L, 2.0))))
                .isTrue();
        String map = "m MAP<BIGINT, DOUBLE>";
        assertThat(same(digest(map, ALL, row(map(1L, 2.0, 3L, 4.0))), digest(map, ALL, row(map(3L, 4.0, 1L, 2.0)))))
                .isTrue();
        assertThat(same(digest(map, ALL, row(map(1L, 2.0, 3L, 4.0))), digest(map, ALL, row(map(1L, 4.0, 3L, 2.0)))))
                .isFalse();
    }

    @Test
    void theLayoutOfARowDoesNotCount() {
        String columns = "l BIGINT, i INT, d DECIMAL(12, 2), big DECIMAL(30, 2), s STRING, none STRING, v DOUBLE";
        InternalRow objects = row(
                -1L,
                -2,
                Decimal.apply(-345L, 12, 2),
                Decimal.apply(678L, 30, 2),
                UTF8String.fromString("some text"),
                null,
                9.0);
        UnsafeRowWriter bytes = new UnsafeRowWriter(7);
        bytes.resetRowWriter();
        bytes.write(0, -1L);
        bytes.write(1, -2);
        bytes.write(2, objects.getDecimal(2, 12, 2), 12, 2);
        bytes.write(3, objects.getDecimal(3, 30, 2), 30, 2);
        bytes.write(4, objects.getUTF8String(4));
        bytes.setNullAt(5);
        bytes.write(6, 9.0);

        assertThat(same(digest(columns, ALL, objects), digest(columns, ALL, bytes.getRow())))
                .isTrue();
    }

    @Test
    void everyNanIsTheSameAndSoAreBothZeros() {
        double otherNan = Double.longBitsToDouble(0xfff8000000000001L);

        assertThat(same(
                        digest(PAIR, ALL, row(1L, Double.NaN), row(2L, 0.0)),
                        digest(PAIR, ALL, row(1L, otherNan), row(2L, -0.0))))
                .isTrue();
    }

    @Test
    void nullsZerosSwapsAndRepeatsAllDiffer() {
        List<ResultDigest> digests = List.of(
                digest(PAIR, ALL, row(1L, 2.0), row(0L, 0.0)),
                digest(PAIR, ALL, row(1L, 2.0), row(null, 0.0)),
                digest(PAIR, ALL, row(1L, 2.0), row(0L, null)),
                digest(PAIR, ALL, row(1L, 2.0), row(0L, Double.NaN)),
                digest(PAIR, ALL, row(1L, 0.0), row(0L, 2.0)),
                digest(PAIR, ALL, row(1L, -2.0), row(0L, 0.0)),
                digest(PAIR, ALL, row(1L, 2.0), row(1L, 2.0)),
                digest(PAIR, ALL, row(1L, 2.0)));

        digests.forEach(one ->
                assertThat(digests.stream().filter(other -> same(one, other))).hasSize(1));
    }

    @Test
    void rowsThatTieForTheLastPlacesCountByTheirKeys() {
        ResultDigest top = digest(PAIR, 3, row(1L, 1.0), row(2L, 2.0), row(2L, 3.0));

        assertThat(same(top, digest(PAIR, 3, row(1L, 1.0), row(2L, 8.0), row(2L, 9.0))))
                .isTrue();
        assertThat(same(top, digest(PAIR, 3, row(1L, 7.0), row(2L, 2.0), row(2L, 3.0))))
                .isFalse();
        assertThat(same(top, digest(PAIR, 3, row(1L, 1.0), row(2L, 2.0), row(3L, 3.0))))
                .isFalse();
    }

    @Test
    void aResultShortOfItsLimitCountsWhole() {
        assertThat(same(digest(PAIR, 3, row(2L, 2.0), row(2L, 3.0)), digest(PAIR, 3, row(2L, 2.0), row(2L, 9.0))))
                .isFalse();
    }

    @Test
    void amongAMillionDriftingValuesRoundingPassesAndOneWrongValueDoesNot() {
        assertThat(same(million(0, 0), million(1e-15, 0))).isTrue();
        assertThat(same(million(0, 0), million(1e-15, 1e-7))).isFalse();
    }

    private static ResultDigest million(double allOffBy, double oneOffBy) {
        return digest(
                PAIR,
                ALL,
                LongStream.range(0, 1_000_000)
                        .mapToObj(key -> row(key, (1e6 + key) * (1 + (key == 7 ? oneOffBy : key % 3 * allOffBy))))
                        .toArray(InternalRow[]::new));
    }

    @Test
    void aMaskedDigestShowsItsValueToNoOneWhoLacksTheQueryOrTheInput() {
        ResultDigest bare = digest(PAIR, ALL, row(1L, 123456.78));
        List<ResultDigest> masked = Stream.of("today", "today", "tomorrow")
                .map(input -> new DigestMask(new Key().add("query"), new Key().add(input))
                        .apply(digest(PAIR, ALL, row(1L, 123456.78))))
                .toList();

        assertThat(same(masked.get(0), masked.get(1))).isTrue();
        assertThat(masked.get(0).exact).isNotIn(bare.exact, masked.get(2).exact);
        assertThat(masked.get(0).floatSums)
                .doesNotContain(bare.floatSums)
                .doesNotContain(masked.get(2).floatSums)
                .doesNotHaveDuplicates();
    }

    private static boolean same(ResultDigest one, ResultDigest other) {
        return one.matches(other, 1e-9) && one.floatBits == other.floatBits;
    }

    private static ResultDigest digest(String columns, long limit, InternalRow... rows) {
        StructType schema = StructType.fromDDL(columns);
        boolean[] exact = new boolean[schema.size()];
        // Only the results of a million rows stand for sums.
        Arrays.fill(exact, rows.length < 1_000_000);
        RowDigester digester = new RowDigester(new RowShape(schema, exact, 1, limit, new int[] {0}));
        List.of(rows).forEach(digester::add);
        return digester.finish();
    }

    private static InternalRow row(Object... values) {
        return new GenericInternalRow(values);
    }

    private static ArrayBasedMapData map(Object key, Object value, Object otherKey, Object otherValue) {
        return new ArrayBasedMapData(
                new GenericArrayData(new Object[] {key, otherKey}),
                new GenericArrayData(new Object[] {value, otherValue}));
    }
}
