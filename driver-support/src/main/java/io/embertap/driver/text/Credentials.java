package io.embertap.driver.text;

import io.embertap.protocol.Hashes;
import io.embertap.protocol.Strings;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes credentials from text: those that the settings hold, and those that show by their form or by a cue word. */
public final class Credentials {
    static final String MASK = "***";

    private static final String SECRET_WORD =
            "password|passwd|passphrase|pwd|secret|token(?!i[sz])|credentials?|signature"
                    + "|(?:access|api|private|account|secret|shared)[._ -]?key|authorization";
    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i)" + SECRET_WORD + "|jaas|[._]pass$|[._]key$|[._]sas[._]|user[._]info");
    /** Settings about a secret, and a shell's directories. Their values are ordinary words, paths and numbers. */
    private static final Pattern ABOUT_A_SECRET = Pattern.compile(
            "(?i)^(?:OLD)?PWD$|[._-](?:providers?|file|path|dir|enabled"
                    + "|interval|lifetime|timeout|validity|expiry|secs|ms|ratio|class|impl|type|format|keys|algorithm|endpoint|endpoint.url)$");

    private static final String VALUE = "(\"[^\"]*\"?|'[^']*'?|\\{[^}]*\\}?|\\S+)";

    /** "tokens.py:7" is a place in the code. */
    private static final String NO_LINE_NUMBER = "(?!(?<=\\.(?:py|scala|java|kt|r)):\\d)";

    private static final Pattern ASSIGNED = Pattern.compile("(?i)((?:" + SECRET_WORD
            + "|\\b(?:pass(?:code|key|w)?|sig)(?![a-z]))[\\w.-]{0,24}" + NO_LINE_NUMBER
            + "\\\\?[\"']?\\s{0,4}(?:->|=>|[=:])\\s{0,4}(?:(?:bearer|basic)\\s+)?)"
            + VALUE);
    // "password authentication failed" is prose, and the most common thing for a database to say.
    private static final Pattern SPOKEN =
            Pattern.compile("(?i)(\\b(?:password|passwd|passphrase|secret|bearer|identified by)\\s+(?:(?:is|was)\\s+)?)"
                    + "(?!(?:authentication|for|is|was|not|must|has|expired|required)\\b)" + VALUE);
    private static final Pattern OPTION = Pattern.compile(
            "(?i)((?<![\\w-])--?[\\w-]{0,24}(?:" + SECRET_WORD + "|key|pass|auth)\\s{1,4}(?!-))" + VALUE);

    /** After these words only what looks like a key goes, so that "token refresh" stays a name. */
    private static final Pattern NAMED = Pattern.compile("(?i)((?:" + SECRET_WORD + "|\\bkey)[ _-](?:is )?['\"]?)"
            + "((?=[a-z\\d+/]{0,200}[a-z]\\d{1,20}[a-z])[\\w+/=.~-]{8,}|(?=[a-z+/]{0,200}\\d)[a-z\\d+/=]{12,})");

    private static final String USER = "(://[^\\s/:@]{0,256}:|:thin:[^\\s/@]{1,256}/)";
    private static final Pattern URL_USER = Pattern.compile(USER + "(\\S{1,512})(?=@)");
    private static final Pattern URL_TOKEN = Pattern.compile("(?<!abfs|abfss|wasb|wasbs)(://)([^\\s/:@]{1,512})(?=@)");
    private static final Pattern KNOWN_FORMS =
            Pattern.compile("(?:AKIA|ASIA)[A-Z0-9]{16}|\\beyJ[\\w-]{8,}(?:\\.[\\w-]*){0,2}"
                    + "|\\bdapi[0-9a-f]{32}|\\b(?:gh[pousr]|github_pat|hf|[sr]k_live)_\\w{20,}|\\b(?:sk|glpat|xox[abprs])-(?=[\\w-]{0,99}\\d)[\\w-]{20,}"
                    + "|\\bAIza[\\w-]{35}|\\bya29\\.[\\w-]{20,}|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\\s\\S]*");
    private static final List<Pattern> CUED = Arrays.asList(URL_USER, URL_TOKEN, ASSIGNED, OPTION, SPOKEN, NAMED);

    private static final List<Pattern> UNQUOTED =
            Arrays.asList(Pattern.compile(USER + "([^\\s'\"`]{1,512})(?=@)"), NAMED);

    /** Each of {@link #CUED} needs one of these. Most texts have none, and looking costs far less than matching. */
    private static final List<String> CUES = Arrays.asList(
            "@", "pass", "pwd", "secret", "token", "credential", "sig", "key", "auth", "bearer", "identified");

    /** A shorter secret, such as "true", would blank out ordinary words. */
    private static final int MIN_KNOWN_LENGTH = 6;

    private static final int MAX_LEARNT = 500;
    private static final int MAX_SEEN = 20_000;

    /** Longest first, as one may hold another. */
    private final Set<String> known =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** Those that came after the start, oldest first. An app that rotates a token must not grow without bound. */
    private final Deque<String> learnt = new ArrayDeque<>();

    /** Hashes of the settings that have been searched, since the same ones come again and again. */
    private final Set<Long> seen = new HashSet<>();

    private Credentials() {}

    /** Learns the secrets in an app's settings, to remove them later even where nothing marks them as secrets. */
    public static Credentials in(Map<String, String> settings) {
        Credentials credentials = new Credentials();
        settings.forEach((key, value) -> credentials.known.addAll(secretsIn(key, value)));
        return credentials;
    }

    /** Adds the secrets in a setting that the app has made since its start. */
    public synchronized void learn(String key, String value) {
        if (seen.size() == MAX_SEEN) {
            seen.clear();
        }
        if (seen.add(Hashes.mix(key.hashCode()) + value.hashCode())) {
            secretsIn(key, value).stream().filter(known::add).forEach(learnt::add);
            while (learnt.size() > MAX_LEARNT) {
                known.remove(learnt.remove());
                seen.clear();
            }
        }
    }

    private static Set<String> secretsIn(String key, String wholeValue) {
        String value = Strings.clip(wholeValue, Scrubber.INPUT_LIMIT);
        Set<String> secrets = new HashSet<>();
        if (holdsSecret(key)) {
            secrets.add(value.trim());
        }
        for (Pattern cue : Arrays.asList(URL_USER, ASSIGNED, OPTION)) {
            Matcher found = cue.matcher(value);
            while (found.find()) {
                secrets.add(found.group(2).replaceAll("^[\"'{]|[\"'}]$", ""));
                secrets.add(found.group(2).replaceAll("^[\"'{]|[&;\"'}].*$", ""));
            }
        }
        secrets.removeIf(secret -> secret.length() < MIN_KNOWN_LENGTH);
        return secrets;
    }

    public static boolean holdsSecret(String key) {
        return isSecretKey(key) && !ABOUT_A_SECRET.matcher(key).find();
    }

    static boolean isSecretKey(String key) {
        return SECRET_KEY.matcher(key).find();
    }

    public String removeFrom(String text) {
        return remove(text, CUED);
    }

    /** Removes only those that masking a statement could break up, and leaves the statement its quotes. */
    String removeUnquotedFrom(String text) {
        return remove(text, UNQUOTED);
    }

    private synchronized String remove(String text, List<Pattern> cued) {
        String clean = text;
        for (String secret : known) {
            clean = clean.replace(secret, MASK);
        }
        clean = KNOWN_FORMS.matcher(clean).replaceAll(MASK);
        if (CUES.stream().noneMatch(clean.toLowerCase(Locale.ROOT)::contains)) {
            return clean;
        }
        for (Pattern cue : cued) {
            clean = cue.matcher(clean).replaceAll("$1" + MASK);
        }
        return clean;
    }
}
