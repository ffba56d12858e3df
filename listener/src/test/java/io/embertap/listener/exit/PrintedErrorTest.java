package io.embertap.listener.exit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PrintedErrorTest {
    private static final String FIRST =
            "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 1\n";
    private static final String SECOND =
            "Traceback (most recent call last):\n  File \"a.py\", line 2, in <module>\nValueError: é\n";

    private final ByteArrayOutputStream passed = new ByteArrayOutputStream();
    private final PrintedError output = new PrintedError(passed, true);
    private final long start = System.nanoTime() - 1;

    @Test
    void keepsOnlyTheLastErrorAndPassesEveryByteOn() throws IOException {
        byte[] printed = ("a row\n" + FIRST + "x".repeat(1 << 20) + "\r\n" + SECOND).getBytes(UTF_8);
        for (byte each : printed) {
            output.write(each);
        }

        assertThat(output.since(start)).isEqualTo(SECOND);
        assertThat(passed.toByteArray()).isEqualTo(printed);
    }

    @Test
    void keepsAChainWhole() throws IOException {
        String chain = FIRST + "\nThe above exception was the direct cause of the following exception:\n\n" + SECOND;
        output.write(chain.getBytes(UTF_8));

        assertThat(output.since(start)).isEqualTo(chain);
    }

    @Test
    void anErrorBeforeTheProgramsLastWorkIsForgotten() throws IOException {
        output.write(FIRST.getBytes(UTF_8));

        assertThat(output.since(System.nanoTime())).isNull();
    }

    @Test
    void rowsAfterAHeadingAreNoErrorAndItsMemoryIsBounded() throws IOException {
        output.write("Traceback (most recent call last):\nMary\n".getBytes(UTF_8));
        assertThat(output.since(start)).isNull();

        output.write((FIRST + "a row\n".repeat(1 << 20)).getBytes(UTF_8));
        assertThat(output.since(start)).startsWith(FIRST).hasSizeLessThan(300_000);
    }
}
