package io.embertap.hadoop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.IOUtils;

/** A response's body that fails when the server stops sending, which the JDK's client would wait out for ever. */
final class Download extends InputStream {
    private final InputStream body;
    private final String server;
    private final Duration patience;

    Download(InputStream body, String server, Duration patience) {
        this.body = body;
        this.server = server;
        this.patience = patience;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        var unused = done.orTimeout(patience.toMillis(), MILLISECONDS).exceptionally(late -> {
            IOUtils.closeQuietly(body);
            return false;
        });
        try {
            int count = body.read(bytes, offset, length);
            if (done.complete(true)) {
                return count;
            }
        } catch (IOException e) {
            if (done.complete(true)) {
                throw new IOException("the download from " + server + " broke off", e);
            }
        }
        throw new IOException("the download from " + server + " stalled for " + patience.toSeconds() + " s");
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
