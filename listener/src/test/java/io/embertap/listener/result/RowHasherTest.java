package io.embertap.listener.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowHasherTest {
    private static final String[] TYPES = {"STRING", "INT", "BOOLEAN", "BIGINT", "BINARY", "DECIMAL(12, 2)"};

    @ParameterizedTest
    @ValueSource(ints = {1, 6, 64, 65, 140})
    void wordsAndObjectsHashAlike(int width) {
        StructType schema = schema(width);
        RowHasher hasher = hasher(schema);
        UnsafeProjection toWords = UnsafeProjection.create(schema);
        Random random = new Random(width);
        for (int round = 0; round < 300; round++) {
            @Nullable Object[] values = new Object[width];
            Arrays.setAll(values, column -> value(column, random.nextInt(140) - 70));
            if (round % 2 == 0) {
                values[width - 1 - round / 2 % width] = null;
            }
            InternalRow objects = new GenericInternalRow(values);

            assertThat(hasher.read(toWords.apply(objects))).isEqualTo(hasher.read(objects));
        }
    }

    @Test
    void zeroedSwappedLostAndRepeatedRowsEachGiveASumOfTheirOwn() {
        RowHasher hasher = hasher(schema(TYPES.length));
        List<Long> changes = new ArrayList<>();
        changes.add(0L);
        for (int one = 1; one < 60; one++) {
            long hash = hasher.read(row(one, 0, one));
            changes.addAll(Arrays.asList(hash, -hash, hasher.read(row(0, 0, 0)) - hash));
            for (int other = 1; other < one; other++) {
                long both = hash + hasher.read(row(other, 0, other));
                changes.add(2 * hash - both);
                for (int column : new int[] {0, 1, 3, 4, 5}) {
                    changes.add(hasher.read(row(one, column, other)) + hasher.read(row(other, column, one)) - both);
                }
            }
        }

        assertThat(new HashSet<>(changes)).hasSize(changes.size());
    }

    /** A row made from one number, but for one column. */
    private static InternalRow row(int number, int odd, int oddNumber) {
        return new GenericInternalRow(IntStream.range(0, TYPES.length)
                .mapToObj(column -> value(column, column == odd ? oddNumber : number))
                .toArray());
    }

    private static Object value(int column, int number) {
        byte[] bytes = new byte[Math.abs(number)];
        Arrays.fill(bytes, (byte) number);
        Object[] values = {
            UTF8String.fromBytes(bytes), number, number > 0, (long) number, bytes, Decimal.apply(number, 12, 2)
        };
        return values[column % TYPES.length];
    }

    private static StructType schema(int width) {
        StructType schema = new StructType();
        for (int column = 0; column < width; column++) {
            schema = schema.add("c" + column, TYPES[column % TYPES.length]);
        }
        return schema;
    }

    private static RowHasher hasher(StructType schema) {
        RowShape shape = new RowShape(schema, new boolean[schema.size()], 1, Long.MAX_VALUE, new int[0]);
        return new RowHasher(shape, IntStream.range(0, schema.size()).toArray());
    }
}
