package io.embertap.eventlog.files;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A file or directory in some storage. Its name is what it is called in its directory, and its address what people are shown. */
public interface LogFile {
    String name();

    String address();

    /** The same however the file was named. */
    default String identity() {
        return address();
    }

    boolean isDirectory();

    long size();

    /** In no order. */
    List<LogFile> children() throws IOException;

    InputStream open() throws IOException;
}
