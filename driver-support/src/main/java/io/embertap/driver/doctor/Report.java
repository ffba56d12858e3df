package io.embertap.driver.doctor;

import java.io.PrintWriter;

/** Prints each step's outcome as soon as it is known. */
final class Report {
    private final PrintWriter out;

    Report(PrintWriter out) {
        this.out = out;
    }

    void passed(Step step, String text) {
        line("ok", step.title + ": " + text);
    }

    void warn(Step step, String text) {
        line("warn", step.title + ": " + text);
    }

    void skipped(Step step, String why) {
        line("skip", step.title + ": " + why);
    }

    void failed(Step step, String cause) {
        line("FAIL", step.title + ": " + cause);
    }

    void failed(CheckFailure failure) {
        failed(failure.step, String.valueOf(failure.getMessage()));
        line("Fix:", failure.fix);
    }

    /** Much of the text comes from files and brokers, and must not drive the terminal. */
    private void line(String mark, String text) {
        out.printf("%-5s %s%n", mark, text.replaceAll("[\\p{Cc}\\p{Cf}]", "?"));
        out.flush();
    }
}
