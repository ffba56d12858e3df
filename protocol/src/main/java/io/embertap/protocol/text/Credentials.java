package io.embertap.protocol.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes credentials from text: those that the settings hold, and those that show by their form or by a cue word. */
public final class Credentials {
    static final String MASK = "***";

    private static final String SECRET_WORD = "password|passwd|passphrase|pwd|secret|token|credentials?|signature"
            + "|(?:access|api|private|account|secret|shared)[._ -]?key|authorization";
    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i)" + SECRET_WORD + "|jaas|[._]pass$|[._]key$|[._]sas[._]|user[._]info");
    private static final String VALUE = "(\"[^\"]*\"?|'[^']*'?|\\{[^}]*\\}?|\\S+)";

    private static final Pattern ASSIGNED = Pattern.compile("(?i)((?:" + SECRET_WORD
            + "|\\bpass|\\bsig)[\\w.-]{0,24}\\\\?[\"']?\\s{0,4}(?:->|=>|[=:])\\s{0,4}(?:(?:bearer|basic)\\s+)?)"
            + VALUE);
    // "password authentication failed" is prose, and the most common thing for a database to say.
    private static final Pattern SPOKEN =
            Pattern.compile("(?i)(\\b(?:password|passwd|passphrase|secret|bearer|identified by)\\s+(?:(?:is|was)\\s+)?)"
                    + "(?!(?:authentication|for|is|was|not|must|has|expired|required)\\b)" + VALUE);
    private static final Pattern URL_USER =
            Pattern.compile("(://[^\\s/:@]{0,256}:|:thin:[^\\s/@]{1,256}/)(\\S{1,512})(?=@)");
    private static final Pattern URL_TOKEN = Pattern.compile("(://)([^\\s/:@]{1,512})(?=@)");
    private static final Pattern KNOWN_FORMS =
            Pattern.compile("(?:AKIA|ASIA)[A-Z0-9]{16}|\\beyJ[\\w-]{8,}(?:\\.[\\w-]*){0,2}"
                    + "|\\bdapi[0-9a-f]{32}|\\bgh[pousr]_\\w{20,}|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\\s\\S]*");
    private static final List<Pattern> CUED = Arrays.asList(URL_USER, URL_TOKEN, ASSIGNED, SPOKEN);

    /** A shorter secret, such as "true", would blank out ordinary words. */
    private static final int MIN_KNOWN_LENGTH = 6;

    private final List<String> known;

    private Credentials(List<String> known) {
        this.known = known;
    }

    /** Learns the secrets in an app's settings, to remove them later even where nothing marks them as secrets. */
    public static Credentials in(Map<String, String> settings) {
        Set<String> secrets = new HashSet<>();
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            if (isSecretKey(setting.getKey())) {
                secrets.add(setting.getValue());
            }
            for (Pattern cue : Arrays.asList(URL_USER, ASSIGNED)) {
                Matcher found = cue.matcher(setting.getValue());
                while (found.find()) {
                    secrets.add(found.group(2).replaceAll("^[\"'{]|[\"'}]$", ""));
                    secrets.add(found.group(2).replaceAll("^[\"'{]|[&;\"'}].*$", ""));
                }
            }
        }
        secrets.removeIf(secret -> secret.length() < MIN_KNOWN_LENGTH);
        List<String> longestFirst = new ArrayList<>(secrets);
        longestFirst.sort(Comparator.comparingInt(String::length).reversed());
        return new Credentials(longestFirst);
    }

    static boolean isSecretKey(String key) {
        return SECRET_KEY.matcher(key).find();
    }

    public String removeFrom(String text) {
        String clean = text;
        for (String secret : known) {
            clean = clean.replace(secret, MASK);
        }
        clean = KNOWN_FORMS.matcher(clean).replaceAll(MASK);
        for (Pattern cue : CUED) {
            clean = cue.matcher(clean).replaceAll("$1" + MASK);
        }
        return clean;
    }
}
