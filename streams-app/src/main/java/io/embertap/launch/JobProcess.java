package io.embertap.launch;

import io.embertap.page.SafeText;
import io.embertap.startup.SetupException;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A job that has our own input and output, and gets the signals that are sent to us. */
public final class JobProcess {
    private final Process process;
    private volatile boolean signalled;

    public JobProcess(List<String> command, Map<String, String> variables) {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().putAll(variables);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new SetupException(
                    "cannot run " + SafeText.line(command.get(0), 200) + ": " + SetupException.rootMessage(e), e);
        }
        Map.of("HUP", 1, "INT", 2, "TERM", 15).forEach((name, number) -> handle(name, () -> pass(name, number)));
    }

    public boolean endsWithin(Duration time) throws InterruptedException {
        return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
    }

    public int exitCode() throws InterruptedException {
        return process.waitFor();
    }

    /** Whether we were asked to stop. */
    public boolean wasSignalled() {
        return signalled;
    }

    /** Java keeps this class for such use, but its compiler warns of it in a way that cannot be suppressed. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            System.err.println("embertap: SIG" + name + " will not reach the job: " + SetupException.rootMessage(e));
        }
    }

    private void pass(String name, int number) {
        signalled = true;
        if (!process.isAlive()) {
            System.exit(128 + number);
        }
        // A terminal sends Ctrl-C to the job itself, and spark-sql quits on a second.
        if (name.equals("INT") && Boolean.getBoolean("embertap.terminal")) {
            return;
        }
        try {
            new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
        } catch (IOException noShell) {
            process.destroy();
        }
    }
}
