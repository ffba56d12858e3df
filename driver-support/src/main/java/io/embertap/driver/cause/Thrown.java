package io.embertap.driver.cause;

/** One exception of a chain. Spark gives some of its own without their class, and most have no condition. */
public final class Thrown {
    final String className;
    final String condition;
    final String message;

    /** The message is what follows the condition. */
    public Thrown(String className, String condition, String message) {
        this.className = className;
        this.condition = condition;
        this.message = message;
    }
}
