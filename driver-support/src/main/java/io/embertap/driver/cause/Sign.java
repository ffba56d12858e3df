package io.embertap.driver.cause;

import java.util.regex.Pattern;

/** One way in which a cause shows in an exception, or in a cluster manager's words. */
final class Sign {
    static final String ANY = "[\\w.$]*";
    static final String CONDITION = "[A-Z0-9]+_[A-Z0-9_]+";
    static final String OOM = "OutOfMemoryError";
    static final String FETCH = "FetchFailedException";
    static final String IO =
            "\\w*IOException|FSError|FileSystemException|FileNotFoundException|SocketException|OSError";
    static final String STORE = IO
            + "|\\w*S3Exception|AWS\\w+Exception|Abfs\\w+Exception|GoogleJsonResponseException|StorageException|RemoteException|AccessDeniedException|ClientError";
    static final String SQL = "\\w*SQL\\w*Exception|OperationalError";

    private final Pattern subject;
    private final Pattern message;

    private Sign(String subject, String message) {
        this.subject = Pattern.compile("(?:[\\w.$]*[.$])?(?:" + subject + ")(?:\\.[A-Z0-9_]+)?");
        this.message = Pattern.compile(message);
    }

    /** An exception's class, less its package, or Spark's error condition. */
    static Sign raised(String subject) {
        return new Sign(subject, "");
    }

    /** Words count only under a class that says them, since any other error may be quoting a row. */
    static Sign raised(String subject, String message) {
        return new Sign(subject, message);
    }

    /** The words of Spark's scheduler or of a cluster manager, which come with no class or condition of their own. */
    static Sign says(String message) {
        return new Sign("|SparkException|SparkDriverExecutionException", message);
    }

    /** The exit status of a process or a container. */
    static Sign exit(String codes) {
        return says("(?:exited with (?:exit )?code|[Ee]xit status:|non-zero exit code) (?:" + codes + ")\\b");
    }

    boolean isIn(Thrown thrown) {
        boolean named = subject.matcher(thrown.condition.isEmpty() ? thrown.className : thrown.condition)
                .matches();
        return named && message.matcher(thrown.message).find();
    }
}
