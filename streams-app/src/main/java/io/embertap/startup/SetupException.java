package io.embertap.startup;

import static java.util.Objects.requireNonNullElse;

/** A reason not to start that the operator can act on. Its message is all that they are shown. */
public final class SetupException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SetupException(String message) {
        super(message);
    }

    public SetupException(String message, Throwable cause) {
        super(message, cause);
    }

    /** The innermost message, since libraries wrap the useful one in several that say nothing. */
    public static String rootMessage(Throwable failure) {
        String message = failure.getClass().getSimpleName();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            message = requireNonNullElse(cause.getMessage(), message);
        }
        return message;
    }
}
