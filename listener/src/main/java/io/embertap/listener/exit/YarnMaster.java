package io.embertap.listener.exit;

import io.embertap.driver.text.Traces;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunOutcome;
import java.lang.reflect.Field;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * In YARN's cluster mode, Spark's ApplicationMaster runs the program in a thread, catches what it throws, and keeps a
 * verdict for YARN. This only reads that verdict.
 */
final class YarnMaster {
    static final String CLASS = "org.apache.spark.deploy.yarn.ApplicationMaster";
    static final String PROGRAMS_THREAD = "Driver";

    private static final String THREW = "User class threw exception: ";
    private static final String PYTHON_EXITED = "User application exited with status";
    private static final String LEFT_EARLY = "Shutdown hook called before final status was reported";
    private static final String DISOWNED = "doesn't exist in ApplicationMasterService cache";

    private final Object master;

    YarnMaster(Object master) {
        this.master = master;
    }

    static YarnMaster ofThisJvm() throws ReflectiveOperationException {
        return new YarnMaster(
                read(Class.forName(CLASS + "$").getField("MODULE$").get(null), "master"));
    }

    /** Takes the error that a Python program has printed, if any. */
    ProgramExit exit(long time, Supplier<@Nullable String> printed) throws ReflectiveOperationException {
        // The master sets this last, and Spark's own hook may be setting it now.
        String message = (Boolean) read(master, "finished") ? String.valueOf(read(master, "finalMsg")) : LEFT_EARLY;
        ProgramExit exit = new ProgramExit();
        exit.time = time;
        if (message.startsWith(THREW)) {
            exit.outcome = RunOutcome.FAILED;
            exit.error = Traces.shortenOrNull(message.substring(THREW.length()));
        } else if (message.startsWith(LEFT_EARLY)) {
            // After System.exit, whatever its code, YARN gets the master's default status, which is FAILED.
            boolean failed = read(master, "finalStatus").toString().equals("FAILED");
            exit.outcome = failed ? RunOutcome.FAILED : RunOutcome.UNKNOWN;
        } else if (message.contains(DISOWNED)) {
            // The master has heard of a kill from the ResourceManager before the signal came.
            exit.outcome = RunOutcome.KILLED;
        } else {
            exit = ProgramExit.withCode(ProgramExit.DRIVER, time, (Integer) read(master, "exitCode"));
            exit.error = exit.outcome == RunOutcome.FAILED && message.startsWith(PYTHON_EXITED) ? printed.get() : null;
        }
        return exit;
    }

    /** Scala puts the class's name before that of a private field which another class uses. */
    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        for (Field field : owner.getClass().getDeclaredFields()) {
            if (field.getName().equals(name) || field.getName().endsWith("$$" + name)) {
                field.setAccessible(true);
                return field.get(owner);
            }
        }
        throw new NoSuchFieldException(name);
    }
}
