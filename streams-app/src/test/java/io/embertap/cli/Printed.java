package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** What a command wrote to its two streams. */
record Printed(String out, String err) {
    static Printed by(Runnable command) {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try {
            System.setOut(new PrintStream(out, true, UTF_8));
            System.setErr(new PrintStream(err, true, UTF_8));
            command.run();
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
        return new Printed(out.toString(UTF_8), err.toString(UTF_8));
    }
}
