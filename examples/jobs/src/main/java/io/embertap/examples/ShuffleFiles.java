package io.embertap.examples;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds and damages the shuffle files of an app that runs on this machine. */
final class ShuffleFiles {
    private static final int LARGE_PAYMENT = 1_234_567_891;

    /** A column over a range, whose first value is easy to find in a file. */
    static final String PAYMENT = "CAST(IF(id = 0, " + LARGE_PAYMENT + ", id * 100) AS BIGINT) AS amount";

    private ShuffleFiles() {}

    static List<Path> under(Path directory) throws IOException {
        try (Stream<Path> all = Files.walk(directory)) {
            return all.filter(file -> file.getFileName().toString().matches("shuffle_.*\\.data"))
                    .collect(Collectors.toList());
        }
    }

    static void zeroLargePayment(Path directory) throws IOException {
        byte[] value = ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(LARGE_PAYMENT)
                .array();
        for (Path file : under(directory)) {
            byte[] bytes = Files.readAllBytes(file);
            int at = new String(bytes, StandardCharsets.ISO_8859_1)
                    .indexOf(new String(value, StandardCharsets.ISO_8859_1));
            if (at >= 0) {
                Arrays.fill(bytes, at, at + value.length, (byte) 0);
                Files.write(file, bytes);
                return;
            }
        }
        throw new IOException("no shuffle file under " + directory + " holds the payment");
    }
}
