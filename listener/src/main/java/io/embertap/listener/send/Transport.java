package io.embertap.listener.send;

/** Where encoded batches go. Only the sender's thread sends, so sending may block. */
public interface Transport {
    enum Outcome {
        DELIVERED,
        /** Worth sending again. */
        FAILED,
        /** The broker will never take a record of this size. */
        TOO_LARGE
    }

    /** Prepares to send, so that the first batch need not wait for it. */
    void open();

    Outcome send(String key, byte[] batch);

    /** Says where batches go, for the log. */
    String destination();

    /** Says why batches do not arrive, as far as is known. Any thread may ask. */
    String trouble();

    void close();
}
