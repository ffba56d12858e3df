package io.embertap.protocol;

/** Keeps the text of an event within its limits. */
public final class Strings {
    private Strings() {}

    /** Cuts text to a length, never through a surrogate pair. */
    public static String clip(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }
}
