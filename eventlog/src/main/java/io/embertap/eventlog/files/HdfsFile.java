package io.embertap.eventlog.files;

import io.embertap.hadoop.WebHdfs;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** A file or directory in HDFS. The root is what comes before the path, such as {@code hdfs://lake}. */
record HdfsFile(WebHdfs hdfs, String root, String path, WebHdfs.Entry entry) implements LogFile {
    static Optional<LogFile> find(WebHdfs hdfs, String root, String typed) throws IOException {
        // Hadoop's clients tidy a path in this way, and its web server does not.
        String path = ("/" + typed).replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
        return hdfs.status(path).map(entry -> new HdfsFile(hdfs, root, path, entry));
    }

    @Override
    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    @Override
    public String address() {
        return root + path;
    }

    @Override
    public boolean isDirectory() {
        return entry.isDirectory();
    }

    @Override
    public long size() {
        return entry.size();
    }

    @Override
    public List<LogFile> children() throws IOException {
        String prefix = path.equals("/") ? path : path + "/";
        return hdfs.list(path).stream()
                .<LogFile>map(child -> new HdfsFile(hdfs, root, prefix + child.name(), child))
                .toList();
    }

    @Override
    public InputStream open() throws IOException {
        return hdfs.open(path);
    }
}
