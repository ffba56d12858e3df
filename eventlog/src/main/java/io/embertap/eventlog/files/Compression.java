package io.embertap.eventlog.files;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.ning.compress.lzf.LZFInputStream;
import io.embertap.driver.config.TextFile;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyInputStream;

/**
 * Opens a file as UTF-8 text, going by its first bytes. Reading it throws an {@link IOException} where its content is
 * damaged, and an {@link UncheckedIOException} where it cannot be read at all.
 */
public final class Compression {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_LAYERS = 3;
    private static final int UTF8_MARK_BYTES = 3;
    private static final int TAR_MAGIC_END = 263;

    private Compression() {}

    /** An archive holds files, and so cannot be read as one. */
    static final class IsArchive extends UncheckedIOException {
        private static final long serialVersionUID = 1;

        final boolean zip;

        IsArchive(boolean zip) {
            super(new IOException("it is an archive"));
            this.zip = zip;
        }
    }

    /** Tells {@code progress} of the stored bytes as they are read. */
    public static InputStream open(LogFile file, LongConsumer progress) throws IOException {
        InputStream text = unpack(file, progress);
        try {
            text.mark(TAR_MAGIC_END);
            byte[] head = text.readNBytes(TAR_MAGIC_END);
            text.reset();
            if (new String(head, StandardCharsets.ISO_8859_1).matches("(?s).{257}ustar[\\x00 ]")) {
                throw new IsArchive(false);
            }
            return text;
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    static InputStream openArchive(LogFile file) throws IOException {
        return unpack(file, bytes -> {});
    }

    private static InputStream unpack(LogFile file, LongConsumer progress) throws IOException {
        InputStream stored;
        try {
            stored = new Stored(file.open(), progress);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            return unpack(stored, MAX_LAYERS);
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    private static InputStream unpack(InputStream packed, int layersLeft) throws IOException {
        InputStream in = new BufferedInputStream(packed, BUFFER_BYTES);
        in.mark(Integer.BYTES);
        String magic = HexFormat.of().formatHex(in.readNBytes(Integer.BYTES));
        in.reset();
        if (magic.startsWith("504b0304") || magic.startsWith("504b0506")) {
            throw new IsArchive(true);
        } else if (magic.startsWith("efbbbf")) {
            in.skipNBytes(UTF8_MARK_BYTES);
            return in;
        } else if (magic.startsWith("fffe") || magic.startsWith("feff")) {
            throw new UncheckedIOException(new IOException(TextFile.NOT_UTF_8));
        }
        InputStream inner = layersLeft == 0 ? null : decoder(magic, in);
        return inner == null ? in : unpack(new OneReadAtATime(inner, magic.equals("82534e41")), layersLeft - 1);
    }

    @SuppressWarnings("deprecation")
    private static @Nullable InputStream decoder(String magic, InputStream in) throws IOException {
        if (magic.equals("28b52ffd")) {
            // A running app's log ends inside a frame.
            return new ZstdInputStreamNoFinalizer(in).setContinuous(true);
        } else if (magic.startsWith("1f8b")) {
            return new GZIPInputStream(in, BUFFER_BYTES);
        } else if (magic.equals("4c5a3442")) {
            return LZ4BlockInputStream.newBuilder()
                    .withDecompressor(LZ4Factory.fastestInstance().safeDecompressor())
                    .withStopOnEmptyBlock(false)
                    .build(in);
        } else if (magic.equals("04224d18")) {
            return new LZ4FrameInputStream(in);
        } else if (magic.equals("82534e41")) {
            return new SnappyInputStream(in);
        }
        return magic.startsWith("5a5600") || magic.startsWith("5a5601") ? new LZFInputStream(in) : null;
    }

    /** Keeps a buffer above from reading on after it has data, since a cut in the file would then cost that data too. */
    private static final class OneReadAtATime extends FilterInputStream {
        private final boolean fillsEachRead;

        OneReadAtATime(InputStream in, boolean fillsEachRead) {
            super(in);
            this.fillsEachRead = fillsEachRead;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            try {
                return in.read(bytes, offset, fillsEachRead ? Math.min(length, Math.max(1, in.available())) : length);
            } catch (UncheckedIOException storage) {
                throw storage;
            } catch (RuntimeException | SnappyError damage) {
                throw new IOException(damage);
            }
        }

        @Override
        public int available() {
            return 0;
        }
    }

    private static final class Stored extends ProxyInputStream {
        private final LongConsumer progress;

        Stored(InputStream in, LongConsumer progress) {
            super(in);
            this.progress = progress;
        }

        @Override
        protected void afterRead(int count) {
            progress.accept(Math.max(0, count));
        }

        @Override
        protected void handleIOException(IOException e) {
            throw new UncheckedIOException(e);
        }

        /** gzip asks this to learn whether another member follows, and a network stream may say no too soon. */
        @Override
        public int available() {
            return 1;
        }
    }
}
