package io.embertap.driver.doctor;

/** The cause at which the checks stop. Its message and its fix are whole sentences. */
final class CheckFailure extends Exception {
    private static final long serialVersionUID = 1;

    final Step step;
    final String fix;

    CheckFailure(Step step, String cause, String fix) {
        super(cause);
        this.step = step;
        this.fix = fix;
    }
}
