package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** The program ended. This can come before or after the end of its Spark context, and once from each witness. */
public final class ProgramExit implements Event {
    /** The listener, as its JVM shuts down. */
    public static final String DRIVER = "driver";

    /** {@code embertap run}, which started the process. */
    public static final String LAUNCHER = "launcher";

    /** The watch of the cluster in which the driver ran. */
    public static final String CLUSTER = "cluster";

    /** On the witness's clock. */
    public long time;

    @Text(Text.Kind.ID)
    public String witness = DRIVER;

    public RunOutcome outcome = RunOutcome.UNKNOWN;
    public @Nullable Integer exitCode;

    /** What the program died of, if it showed that. */
    @Text(Text.Kind.ERROR)
    public @Nullable String error;

    /** The id of a {@code FailureCause}. */
    @Text(Text.Kind.ID)
    public @Nullable String failureCause;

    public static ProgramExit withCode(String witness, long time, int exitCode) {
        ProgramExit exit = new ProgramExit();
        exit.witness = witness;
        exit.time = time;
        exit.exitCode = exitCode;
        exit.outcome = RunOutcome.ofExitCode(exitCode);
        return exit;
    }
}
