package io.embertap.config;

/** A wrong setting. It ends the command as wrong usage. */
public final class SettingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SettingException(String message) {
        super(message);
    }
}
