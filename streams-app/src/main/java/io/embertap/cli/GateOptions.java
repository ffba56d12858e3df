package io.embertap.cli;

import io.embertap.api.AppDetail;
import io.embertap.config.SettingException;
import io.embertap.driver.config.ValueType;
import io.embertap.launch.Gate;
import io.embertap.launch.ServiceClient;
import io.embertap.page.SafeText;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code check}, which {@code run --gate} shares. */
final class GateOptions {
    private static final long POLL_MS = 250;

    /** A run that is over has reached Kafka, so a service that is well knows it by then. */
    private static final long ABSENT_MS = 20_000;

    @Mixin
    private ServiceOption service = new ServiceOption();

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "How long to wait for the run's verdicts (default 2m).")
    private String timeout = "2m";

    @Option(
            names = "--max-duration",
            paramLabel = "DURATION",
            description = "A budget for the run's time, such as 45m.")
    private @Nullable String maxDuration;

    @Option(names = "--max-core-hours", paramLabel = "HOURS", description = "A budget for the core-hours that it held.")
    private @Nullable Double maxCoreHours;

    boolean hasBudget() {
        return maxDuration != null || maxCoreHours != null;
    }

    /** Refuses a bad flag, so call it before anything is started. */
    ServiceClient service() {
        gate();
        timeoutMs();
        return service.client();
    }

    long timeoutMs() {
        return millis("--timeout", timeout);
    }

    /** If a launcher has sent the run's exit code, this waits for that too, since it may change the outcome. */
    Gate.Answer answer(ServiceClient service, String id, boolean awaitsExitCode) throws InterruptedException {
        long start = System.nanoTime();
        long knownAtMs = 0;
        while (true) {
            long waitedMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            String trouble;
            try {
                Optional<AppDetail> app = service.app(id);
                if (app.isPresent()) {
                    knownAtMs = waitedMs;
                    if ((app.get().judged()
                                    && (!awaitsExitCode || app.get().summary().exitCode() != null))
                            || waitedMs >= timeoutMs()) {
                        return gate().judge(app.get());
                    }
                }
                trouble = "the service knows no run " + SafeText.line(id, 100);
            } catch (IOException away) {
                trouble = String.valueOf(away.getMessage());
            }
            if (waitedMs >= timeoutMs() || waitedMs - knownAtMs >= ABSENT_MS) {
                return new Gate.Answer(Gate.UNKNOWN, List.of("Its verdicts cannot be known: " + trouble + "."));
            }
            // A run that is still going is read ever more rarely.
            Thread.sleep(Math.min(5000, POLL_MS + waitedMs / 10));
        }
    }

    private Gate gate() {
        if (maxCoreHours != null && !(maxCoreHours > 0 && Double.isFinite(maxCoreHours))) {
            throw new SettingException("--max-core-hours must be a number above 0");
        }
        return new Gate(maxDuration == null ? null : millis("--max-duration", maxDuration), maxCoreHours);
    }

    private static long millis(String flag, String text) {
        return ValueType.SECOND_OR_MORE
                .parse(text)
                .orElseThrow(() -> new SettingException(flag + " must be " + ValueType.SECOND_OR_MORE.expected));
    }
}
