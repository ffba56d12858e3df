package io.embertap.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A long column as its least value and, for each task, the excess over that in a few bytes. Writing and parsing decimal
 * numbers would be most of what a task costs, in the driver and in the service.
 */
final class PackedColumn {
    private PackedColumn() {}

    static void write(long[] values, JsonGenerator json) throws IOException {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (long value : values) {
            least = Math.min(least, value);
            most = Math.max(most, value);
        }
        int width = Math.max(1, Long.BYTES - Long.numberOfLeadingZeros(most - least) / Byte.SIZE);
        byte[] packed = new byte[values.length * width + Long.BYTES];
        ByteBuffer excess = littleEndian(packed);
        for (int task = 0; task < values.length; task++) {
            // The next value overwrites the zeroes at the end of this one.
            excess.putLong(task * width, values[task] - least);
        }
        json.writeStartObject();
        json.writeNumberField("least", least);
        json.writeNumberField("width", width);
        json.writeFieldName("excess");
        json.writeBinary(packed, 0, values.length * width);
        json.writeEndObject();
    }

    static long[] read(JsonParser json) throws IOException {
        long least = 0;
        int width = 0;
        byte[] packed = {};
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String field = json.currentName();
            json.nextToken();
            if (field.equals("least")) {
                least = json.getLongValue();
            } else if (field.equals("width")) {
                width = json.getIntValue();
            } else if (field.equals("excess")) {
                packed = json.getBinaryValue();
            } else {
                json.skipChildren();
            }
        }
        if (width < 1 || width > Long.BYTES || packed.length % width != 0) {
            throw new InvalidBatchException("a packed column needs a width from 1 to 8 that divides its bytes");
        }
        // The last value is read as a whole long too.
        ByteBuffer excess = littleEndian(Arrays.copyOf(packed, packed.length + Long.BYTES));
        long mask = -1L >>> (Long.SIZE - width * Byte.SIZE);
        long[] values = new long[packed.length / width];
        for (int task = 0; task < values.length; task++) {
            values[task] = least + (excess.getLong(task * width) & mask);
        }
        return values;
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
