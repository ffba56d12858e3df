package io.embertap.eventlog.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.hadoop.HistoryServer;
import io.embertap.hadoop.WebHdfs;
import io.embertap.hadoop.WebServers;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what a user typed into files and directories: comma lists, schemes and wildcards. */
public final class Addresses {
    private static final Pattern COMMA_OUTSIDE_BRACES = Pattern.compile(",(?![^{}]*})");
    private static final Pattern SCHEME = Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9]+):(/.*)");
    private static final Pattern BUCKET = Pattern.compile("(?s)//([^/]+)/?(.*)");
    private static final Pattern AUTHORITY = Pattern.compile("(?s)(?://([^/]*))?(.*)");
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private final Map<String, Bucket> buckets = new HashMap<>();
    private final Map<String, WebHdfs> fileSystems = new HashMap<>();
    private final WebServers web;

    Addresses(WebServers web) {
        this.web = web;
    }

    /** A file whose own name has a comma is not a list. */
    public static List<String> split(String argument) {
        if (new File(argument).exists()) {
            return List.of(argument);
        }
        List<String> addresses = COMMA_OUTSIDE_BRACES
                .splitAsStream(argument)
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
        return addresses.isEmpty() ? List.of(argument) : addresses;
    }

    /** Returns at least one match. */
    public List<LogFile> resolve(String address) throws IOException {
        try {
            Matcher scheme = SCHEME.matcher(address);
            List<LogFile> found = scheme.matches()
                    ? inScheme(scheme.group(1).toLowerCase(Locale.ROOT), scheme.group(2))
                    : local(address);
            if (found.isEmpty()) {
                throw new IOException(
                        WILDCARD.matcher(address).find() ? "nothing matches it" : "there is no such file or directory");
            }
            return found;
        } catch (IllegalArgumentException malformed) {
            throw new IOException("it is not a valid path or wildcard", malformed);
        }
    }

    private List<LogFile> inScheme(String scheme, String rest) throws IOException {
        if (scheme.equals("file")) {
            String path = rest.replaceFirst("^//(localhost)?(?=/)", "");
            // Spark prints such paths unescaped, and browsers escaped.
            return local(new File(path).exists() ? path : URLDecoder.decode(path.replace("+", "%2B"), UTF_8));
        } else if (scheme.equals("dbfs")) {
            return local("/dbfs/" + rest.replaceFirst("^/+", ""));
        } else if (scheme.matches("hdfs|s?webhdfs")) {
            return inHdfs(scheme, rest);
        } else if (scheme.matches("https?")) {
            return HistoryServer.attemptsAt(web, scheme + ":" + rest).stream()
                    .<LogFile>map(HistoryZip::new)
                    .toList();
        }
        Matcher parts = BUCKET.matcher(rest);
        if (!scheme.matches("s3[an]?|gs") || !parts.matches()) {
            throw new IOException(
                    "only local paths, file:, dbfs:/, s3://, s3a://, gs://, hdfs://, webhdfs://, swebhdfs:// "
                            + "and a History Server's address can be read. Copy the log to one of those");
        }
        Bucket bucket = buckets.get(scheme + parts.group(1));
        if (bucket == null) {
            bucket = scheme.equals("gs") ? new GcsBucket(parts.group(1)) : new S3Bucket(scheme, parts.group(1));
            buckets.put(scheme + parts.group(1), bucket);
        }
        int fixed = fixedLength(parts.group(2));
        return expand(
                bucket.find(parts.group(2).substring(0, fixed)).stream().toList(),
                parts.group(2).substring(fixed));
    }

    private List<LogFile> inHdfs(String scheme, String rest) throws IOException {
        String authority = AUTHORITY.matcher(rest).replaceFirst("$1");
        String path = AUTHORITY.matcher(rest).replaceFirst("$2");
        String root = scheme + "://" + authority;
        WebHdfs hdfs = fileSystems.get(root);
        if (hdfs == null) {
            hdfs = new WebHdfs(web, scheme, authority);
            fileSystems.put(root, hdfs);
        }
        int fixed = fixedLength(path);
        return expand(
                HdfsFile.find(hdfs, root, path.substring(0, fixed)).stream().toList(), path.substring(fixed));
    }

    private static List<LogFile> local(String typed) throws IOException {
        // No shell expands a tilde after a comma or inside quotes.
        String path = typed.startsWith("~/") ? System.getProperty("user.home") + typed.substring(1) : typed;
        int fixed = new File(path).exists() ? path.length() : fixedLength(path);
        String start = path.substring(0, fixed);
        return path.isEmpty() || !Files.exists(Path.of(start))
                ? List.of()
                : expand(List.of(new LocalFile(Path.of(start), start)), path.substring(fixed));
    }

    /** The length of the directories in front of the first wildcard, or of the whole path if it has none. */
    private static int fixedLength(String path) {
        Matcher wildcard = WILDCARD.matcher(path);
        return wildcard.find() ? path.lastIndexOf('/', wildcard.start()) + 1 : path.length();
    }

    /** Hadoop's markers start with an underscore. */
    private static boolean isHidden(String name, String pattern) {
        return name.startsWith(".") || (name.startsWith("_") && !pattern.startsWith("_"));
    }

    /** A store may hold names that this machine's locale cannot spell, and a wildcard must still pass over them. */
    private static Path asPath(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException beyondTheLocale) {
            return Path.of(name.replaceAll("[^ -~]", "?"));
        }
    }

    private static List<LogFile> expand(List<LogFile> start, String pattern) throws IOException {
        List<LogFile> matches = start;
        for (String segment : Pattern.compile("/+")
                .splitAsStream(pattern)
                .filter(part -> !part.isEmpty())
                .toList()) {
            PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + segment);
            List<LogFile> deeper = new ArrayList<>();
            for (LogFile directory : matches) {
                if (directory.isDirectory()) {
                    directory.children().stream()
                            .filter(child -> !isHidden(child.name(), segment) && glob.matches(asPath(child.name())))
                            .forEach(deeper::add);
                }
            }
            matches = deeper;
        }
        return matches;
    }
}
