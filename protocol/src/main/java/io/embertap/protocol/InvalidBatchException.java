package io.embertap.protocol;

import java.io.IOException;

/** A record that is no batch of a known version. The message never quotes the record, which may hold anything. */
public final class InvalidBatchException extends IOException {
    private static final long serialVersionUID = 1;

    public InvalidBatchException(String message) {
        super(message);
    }
}
