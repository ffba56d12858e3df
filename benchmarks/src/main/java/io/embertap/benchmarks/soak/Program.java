package io.embertap.benchmarks.soak;

/** What a driver's own code does. */
interface Program {
    /** Called whenever no job runs. Returns false once the program is over. */
    boolean goOn(App app, long now);
}
