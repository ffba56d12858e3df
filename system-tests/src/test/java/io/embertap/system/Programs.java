package io.embertap.system;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The programs that tests need beside Java. */
final class Programs {
    private Programs() {}

    /** Finds one on the PATH, by the first of its names that is there. Without it a test skips, and in CI fails. */
    static String require(String... names) {
        Optional<Path> found = Stream.of(names)
                .flatMap(name -> Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .map(directory -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
        String missing = names[0] + " is not on the PATH";
        Assumptions.assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), missing);
        return found.orElseThrow(() -> new AssertionError(missing)).toString();
    }

    /** Shifts the wall clock that the command sees. */
    static ProcessBuilder withClockAhead(ProcessBuilder command, Duration shift) {
        command.command()
                .addAll(
                        0,
                        List.of(
                                require("faketime"),
                                "-m",
                                "--exclude-monotonic",
                                "-f",
                                "%+d".formatted(shift.toSeconds())));
        // Its fix for older C libraries makes the JVM's timed waits spin.
        command.environment().put("FAKETIME_FORCE_MONOTONIC_FIX", "0");
        return command;
    }
}
