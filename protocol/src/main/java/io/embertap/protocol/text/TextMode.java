package io.embertap.protocol.text;

/** How much free text is sent. */
public enum TextMode {
    /** Credentials are removed, and so is whatever looks like data rather than prose. */
    MASKED,
    /** Credentials are removed. */
    PLAIN,
    /** No error text, descriptions or call sites at all. */
    NONE
}
