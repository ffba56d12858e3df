package io.embertap.listener.support;

/** A thread of ours. Nothing escapes it, since executors and some drivers exit on any uncaught exception. */
public final class Daemon {
    private final Thread thread;

    /** Runs until it is done or interrupted. */
    public interface Work {
        void run() throws InterruptedException;
    }

    /** A fault ends the work, and is logged after the warning. */
    public Daemon(String name, String warning, Work work) {
        thread = new Thread(() -> runGuarded(work, warning), name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Does not wait for the work to end. */
    public void stop() {
        thread.interrupt();
    }

    private static void runGuarded(Work work, String warning) {
        try {
            work.run();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (Throwable fault) {
            Log.warn(warning + ": " + Log.describe(fault));
        }
    }
}
