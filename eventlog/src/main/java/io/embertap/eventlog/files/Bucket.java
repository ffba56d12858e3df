package io.embertap.eventlog.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** A bucket of an object store. A directory is a key prefix that ends in a slash. */
interface Bucket {
    /** Such as {@code s3://logs/}. */
    String address();

    /** The objects and directories directly under a prefix, from every page of the listing. */
    List<Item> list(String prefix) throws IOException;

    Optional<Item> object(String key) throws IOException;

    InputStream read(String key) throws IOException;

    /** The object with this key, or else the directory. */
    default Optional<LogFile> find(String key) throws IOException {
        if (key.isEmpty() || key.endsWith("/")) {
            return Optional.of(new Item(this, key, 0));
        }
        Optional<Item> object = object(key);
        if (object.isPresent() && object.get().size > 0) {
            return Optional.of(object.get());
        }
        // Some tools mark a directory with an empty object.
        return list(key + "/").isEmpty() ? object.map(LogFile.class::cast) : Optional.of(new Item(this, key + "/", 0));
    }

    /** An object or a directory. */
    record Item(Bucket bucket, String key, long size) implements LogFile {
        @Override
        public String name() {
            String path = key.endsWith("/") ? key.substring(0, key.length() - 1) : key;
            return path.substring(path.lastIndexOf('/') + 1);
        }

        @Override
        public String address() {
            return bucket.address() + key;
        }

        @Override
        public boolean isDirectory() {
            return key.isEmpty() || key.endsWith("/");
        }

        @Override
        public List<LogFile> children() throws IOException {
            return bucket.list(key).stream()
                    .filter(item -> !item.key.equals(key) && !item.key.endsWith("_$folder$"))
                    .map(LogFile.class::cast)
                    .toList();
        }

        @Override
        public InputStream open() throws IOException {
            return bucket.read(key);
        }
    }
}
