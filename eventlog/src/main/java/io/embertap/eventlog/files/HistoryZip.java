package io.embertap.eventlog.files;

import io.embertap.hadoop.HistoryServer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The zip that a History Server makes of one attempt's log. Its size is not known beforehand. */
record HistoryZip(HistoryServer.Attempt attempt) implements LogFile {
    @Override
    public String name() {
        return attempt.app() + ".zip";
    }

    @Override
    public String address() {
        return attempt.page();
    }

    @Override
    public boolean isDirectory() {
        return false;
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public List<LogFile> children() {
        return List.of();
    }

    @Override
    public InputStream open() throws IOException {
        return attempt.download();
    }
}
