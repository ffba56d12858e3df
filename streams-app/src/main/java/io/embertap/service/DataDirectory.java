package io.embertap.service;

import io.embertap.startup.SetupException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a replica keeps its identity, its stores and the built-in broker's data. One process uses it at a time. */
final class DataDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
    private static final String FORMAT = "1";
    private static final String BROKER = "kafka";
    private static final String STATE = "state";

    private final Path root;
    private final FileChannel lock;
    private final String replicaId;

    private DataDirectory(Path root, FileChannel lock, String replicaId) {
        this.root = root;
        this.lock = lock;
        this.replicaId = replicaId;
    }

    static DataDirectory open(Path root) {
        try {
            Files.createDirectories(root);
            makePrivate(root);
            FileChannel lock = FileChannel.open(
                    root.resolve("embertap.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (lock.tryLock() == null) {
                    throw new SetupException(
                            "another Embertap is using " + root + ". Stop it, or choose another --data-dir.");
                }
                return new DataDirectory(root, lock, identity(root));
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            String cause = e instanceof FileAlreadyExistsException
                    ? "it is a file"
                    : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new SetupException("cannot keep data in " + root + ": " + cause + ". Choose another --data-dir.", e);
        }
    }

    /** A directory that holds other things, or is someone else's as a pod's volume is, keeps its own permissions. */
    private static void makePrivate(Path root) throws IOException {
        if (!root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        for (String part : List.of(BROKER, STATE)) {
            setPrivate(Files.createDirectories(root.resolve(part)));
        }
        try (Stream<Path> files = Files.list(root)) {
            if (files.allMatch(file ->
                    file.getFileName().toString().matches(BROKER + "|" + STATE + "|embertap\\.(lock|properties.*)"))) {
                setPrivate(root);
            }
        }
    }

    private static void setPrivate(Path directory) throws IOException {
        try {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        } catch (FileSystemException notOurs) {
            LOG.debug("{} keeps its permissions: {}", directory, notOurs.getReason());
        }
    }

    private static String identity(Path root) throws IOException {
        Path file = root.resolve("embertap.properties");
        if (!Files.exists(file)) {
            Path draft = Files.writeString(
                    root.resolve("embertap.properties.new"),
                    "format=" + FORMAT + "\nreplica=" + UUID.randomUUID() + "\n");
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        Properties identity = new Properties();
        identity.load(new StringReader(Files.readString(file)));
        String replica = identity.getProperty("replica");
        if (!FORMAT.equals(identity.getProperty("format")) || replica == null) {
            throw new SetupException(
                    file + " is not of format " + FORMAT + ": it is damaged, or a later release wrote it");
        }
        return replica;
    }

    String replicaId() {
        return replicaId;
    }

    Path broker() {
        return root.resolve(BROKER);
    }

    Path state() {
        return root.resolve(STATE);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
