package io.embertap.listener.exit;

import io.embertap.driver.text.Traces;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Python and spark-sql print the error that ends them, and tell Spark nothing of it. This reads it on its way out. */
final class ProgramOutput {
    private static final String PYTHONS_COPIER = "org.apache.spark.util.RedirectThread";
    private static final String SQL_ENVIRONMENT = "org.apache.spark.sql.hive.thriftserver.SparkSQLEnv";
    private static final long DRAIN_MS = 300;

    private final PrintedError errors;
    private final @Nullable Thread copier;

    private ProgramOutput(PrintedError errors, @Nullable Thread copier) {
        this.errors = errors;
        this.copier = copier;
    }

    /** Under spark-submit, one of Spark's threads copies all that a Python program prints. */
    static @Nullable ProgramOutput ofPython(Collection<Thread> threads) throws ReflectiveOperationException {
        for (Thread thread : threads) {
            if (thread.getClass().getName().equals(PYTHONS_COPIER)
                    && thread.getName().equals("redirect output")) {
                Field out = thread.getClass().getDeclaredField("out");
                out.setAccessible(true);
                PrintedError errors = new PrintedError((OutputStream) out.get(thread), true);
                out.set(thread, errors);
                return new ProgramOutput(errors, thread);
            }
        }
        return null;
    }

    /** Spark 3 wraps the standard error stream after the context is made. Spark 4 has done so before, and keeps that wrapper. */
    static ProgramOutput ofSparkSql() throws ReflectiveOperationException, IOException {
        PrintedError errors = new PrintedError(System.err, false);
        System.setErr(new PrintStream(
                errors,
                true,
                System.getProperty("stderr.encoding", Charset.defaultCharset().name())));
        for (Method kept : Class.forName(SQL_ENVIRONMENT).getMethods()) {
            if (kept.getName().equals("err")) {
                Field target = FilterOutputStream.class.getDeclaredField("out");
                target.setAccessible(true);
                target.set(kept.invoke(null), errors);
            }
        }
        return new ProgramOutput(errors, null);
    }

    /** Spark does not wait for Python's last words to be copied. */
    @Nullable
    String errorSince(long moment) throws InterruptedException {
        if (copier != null) {
            copier.join(DRAIN_MS);
        }
        return Traces.shortenOrNull(errors.since(moment));
    }
}
