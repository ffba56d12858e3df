package io.embertap.listener.exit;

import io.embertap.driver.text.Traces;
import io.embertap.listener.support.Log;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunOutcome;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The program that this JVM runs. It outlasts its Spark contexts, and its outcome is that of the last one. */
public final class Program {
    private static final String SUBMIT = "org.apache.spark.deploy.SparkSubmit";
    private static final String STANDALONE = "org.apache.spark.deploy.worker.DriverWrapper";
    private static final String SPARK_SQL = "org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver$";
    private static final String PYTHON = "org.apache.spark.deploy.PythonRunner";

    /** Their end says nothing of the work that was done in them. */
    private static final Pattern HOSTS = Pattern.compile(
            "org\\.apache\\.spark\\.(?:repl|api\\.(?:python|r)|sql\\.connect)\\..*|org\\.apache\\.(?:livy|zeppelin|kyuubi|toree)\\..*");

    /** A printed error that is older than this did not end the program. It leaves time for {@code stop()}. */
    private static final long RECENT_NANOS = TimeUnit.SECONDS.toNanos(60);

    private static @Nullable Program instance;

    private final @Nullable Thread main;
    private final Set<String> mainClasses = new HashSet<>();
    private final SubmitExit submit = new SubmitExit();
    private @Nullable ProgramOutput output;
    private volatile @Nullable Throwable uncaught;
    private volatile @Nullable Consumer<Supplier<ProgramExit>> onExit;
    private volatile long workedAt = System.nanoTime();

    private Program(Map<Thread, StackTraceElement[]> threads) {
        Thread first = noteClasses(threads, "main");
        main = mainClasses.contains(YarnMaster.CLASS) ? noteClasses(threads, YarnMaster.PROGRAMS_THREAD) : first;
    }

    /** Returns the thread of that name. */
    private @Nullable Thread noteClasses(Map<Thread, StackTraceElement[]> threads, String name) {
        Thread named = threads.keySet().stream()
                .filter(thread -> thread.getName().equals(name))
                .findFirst()
                .orElse(null);
        for (StackTraceElement frame : threads.getOrDefault(named, new StackTraceElement[0])) {
            mainClasses.add(frame.getClassName());
        }
        return named;
    }

    public static synchronized Program get() {
        if (instance == null) {
            Map<Thread, StackTraceElement[]> threads = Thread.getAllStackTraces();
            instance = new Program(threads);
            instance.watch(threads.keySet());
        }
        return instance;
    }

    /** Replaces the receiver of an earlier context. It is called as the JVM shuts down, and must not hold that up for long. */
    public void onExit(Consumer<Supplier<ProgramExit>> receiver) {
        onExit = receiver;
    }

    /** The program starts more work, and so has got past any error that it printed before. */
    public void goesOn(long agoMs) {
        workedAt = System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(agoMs);
    }

    public boolean wasSubmitted() {
        return mainClasses.contains(SUBMIT) || mainClasses.contains(STANDALONE);
    }

    /** Whether it is a program whose end says how its work went, and no shell or server. */
    public boolean isBatch() {
        return main != null
                && mainClasses.stream()
                        .noneMatch(name -> HOSTS.matcher(name).matches() || name.endsWith(".HiveThriftServer2"));
    }

    public boolean hasReturned() {
        return main != null && !main.isAlive();
    }

    /** Stays ahead of any handler that the program has set on its main thread since. That handler still gets every exception. */
    public synchronized void catchUncaught() {
        Thread.UncaughtExceptionHandler next = main == null ? null : main.getUncaughtExceptionHandler();
        if (main != null && next != null && isBatch() && !(next instanceof Noting)) {
            main.setUncaughtExceptionHandler(new Noting(next));
        }
    }

    private void watch(Collection<Thread> threads) {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(this::report, "embertap-exit"));
            catchUncaught();
            if (isBatch() && mainClasses.contains(SUBMIT)) {
                submit.install();
            }
            if (mainClasses.contains(SPARK_SQL)) {
                output = ProgramOutput.ofSparkSql();
            } else if (mainClasses.contains(PYTHON)) {
                output = ProgramOutput.ofPython(threads);
            }
        } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError otherInternals) {
            Log.info("Embertap may not see how this program ends: " + Log.describe(otherInternals));
        }
    }

    private void report() {
        try {
            Consumer<Supplier<ProgramExit>> receiver = onExit;
            if (receiver != null) {
                receiver.accept(this::exit);
            }
        } catch (Throwable fault) {
            // An exception here would go to the program's own handler.
        }
    }

    private ProgramExit exit() {
        Shutdown shutdown = Shutdown.in(Thread.getAllStackTraces());
        Throwable thrown = uncaught == null ? submit.thrown : uncaught;
        Integer code = exitCode(shutdown);
        ProgramExit exit = new ProgramExit();
        exit.time = System.currentTimeMillis();
        if (thrown != null) {
            exit.outcome = RunOutcome.FAILED;
            exit.error = Traces.of(thrown);
        } else if (shutdown == Shutdown.SIGNAL) {
            exit.outcome = RunOutcome.KILLED;
        } else if (shutdown == Shutdown.FATAL_ERROR) {
            exit.outcome = RunOutcome.FAILED;
        } else if (isBatch() && mainClasses.contains(YarnMaster.CLASS)) {
            try {
                exit = YarnMaster.ofThisJvm().exit(exit.time, this::printedError);
            } catch (ReflectiveOperationException | RuntimeException otherInternals) {
                exit.outcome = RunOutcome.UNKNOWN;
            }
        } else if (code != null) {
            exit = ProgramExit.withCode(ProgramExit.DRIVER, exit.time, code);
            exit.error = exit.outcome == RunOutcome.FAILED ? printedError() : null;
        }
        return exit;
    }

    /** Null where the program calls {@code System.exit} itself. */
    private @Nullable Integer exitCode(Shutdown shutdown) {
        if (!isBatch()) {
            return null;
        } else if (shutdown == Shutdown.LAST_THREAD_ENDED) {
            return 0;
        }
        try {
            return shutdown == Shutdown.SPARK_SQL
                    ? (Integer) Reflect.call(
                            Class.forName(SPARK_SQL).getField("MODULE$").get(null), "exitCode")
                    : submit.code;
        } catch (ReflectiveOperationException | RuntimeException beforeSpark34) {
            return null;
        }
    }

    private @Nullable String printedError() {
        long recent = System.nanoTime() - RECENT_NANOS;
        try {
            return output == null ? null : output.errorSince(workedAt - recent > 0 ? workedAt : recent);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    private final class Noting implements Thread.UncaughtExceptionHandler {
        private final Thread.UncaughtExceptionHandler next;

        Noting(Thread.UncaughtExceptionHandler next) {
            this.next = next;
        }

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            uncaught = thrown;
            next.uncaughtException(thread, thrown);
        }
    }
}
