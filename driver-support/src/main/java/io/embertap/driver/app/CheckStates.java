package io.embertap.driver.app;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.AppInfo;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether an app's shuffle and result checks run, and what to tell its owner if they do not. */
public final class CheckStates {
    public static final String ON = "on";
    public static final String OFF = "off";
    public static final String UNTESTED_BUILD = "untested_build";
    public static final String OTHER_MANAGER = "other_manager";

    public static final String EVENT_LOG = "event_log";

    /** It is for shuffle services of Spark 2, which refuse an executor whose shuffle manager is not Spark's own. */
    public static final String OLD_FETCH_PROTOCOL = "spark.shuffle.useOldFetchProtocol";

    private static final String MANAGER = "io.embertap.EmbertapShuffleManager";
    private static final String EXTENSIONS = "io.embertap.EmbertapExtensions";

    /** Vendors add a suffix to the version, or are known by their platform's settings. */
    private static final Pattern TESTED_VERSION = Pattern.compile("(3\\.5|4\\.[0-3])\\.\\d+");

    private static final Pattern SPARKS_MANAGER =
            Pattern.compile("(?i)sort|tungsten-sort|org\\.apache\\.spark\\.shuffle\\.sort\\.SortShuffleManager");

    private CheckStates() {}

    /** Whether the hooks may touch this Spark's data path. */
    public static boolean mayHook(SparkSettings settings, @Nullable String sparkVersion) {
        return settings.get(ListenerKeys.FORCE_CHECKS)
                || (sparkVersion != null
                        && TESTED_VERSION.matcher(sparkVersion).matches()
                        && Platform.of(settings).vendor == Platform.Vendor.APACHE);
    }

    /** Spark 3.5.0 has no hook by which a sealed stage could be carried through adaptive replanning. */
    public static boolean maySeal(SparkSettings settings, @Nullable String sparkVersion) {
        return mayHook(settings, sparkVersion) && !String.valueOf(sparkVersion).matches("3\\.5\\.0(\\D.*)?");
    }

    static @Nullable String ofSeal(SparkSettings settings, @Nullable String sparkVersion) {
        if (!settings.get(ListenerKeys.SEAL_ENABLED)
                || ofResults(settings, sparkVersion).equals(OFF)) {
            return null;
        }
        return maySeal(settings, sparkVersion) ? ON : UNTESTED_BUILD;
    }

    static String ofShuffles(SparkSettings settings, @Nullable String sparkVersion) {
        String manager = settings.textOr("spark.shuffle.manager", "sort");
        if (manager.equals(MANAGER)) {
            return mayHook(settings, sparkVersion) ? ON : UNTESTED_BUILD;
        }
        return hasOtherManager(settings) ? OTHER_MANAGER : OFF;
    }

    public static boolean hasOtherManager(SparkSettings settings) {
        String manager = settings.textOr("spark.shuffle.manager", "sort");
        return !manager.equals(MANAGER) && !SPARKS_MANAGER.matcher(manager).matches();
    }

    static String ofResults(SparkSettings settings, @Nullable String sparkVersion) {
        if (!settings.textOr("spark.sql.extensions", "").contains(EXTENSIONS)) {
            return OFF;
        }
        return mayHook(settings, sparkVersion) ? ON : UNTESTED_BUILD;
    }

    public static @Nullable String shuffleNote(AppInfo app) {
        if (app.shuffleCheck.equals(OTHER_MANAGER)) {
            return "Another plugin owns the shuffle, so only the seal can check its reads: set "
                    + ListenerKeys.SEAL_ENABLED.key + "=true. The result check does apply"
                    + (app.resultCheck.equals(ON)
                            ? ", and is on."
                            : ": add " + EXTENSIONS + " to spark.sql.extensions.");
        }
        return note(app.shuffleCheck, "Set spark.shuffle.manager=" + MANAGER + " to check shuffle reads.");
    }

    public static @Nullable String sealNote(AppInfo app) {
        return UNTESTED_BUILD.equals(app.seal)
                ? "The seal needs Spark 3.5.1 or later. On a vendor's build, run the canary and then set "
                        + ListenerKeys.FORCE_CHECKS.key + "=true."
                : null;
    }

    public static @Nullable String resultNote(AppInfo app) {
        return note(app.resultCheck, "Add " + EXTENSIONS + " to spark.sql.extensions to compare results across runs.");
    }

    private static @Nullable String note(String state, String howToSwitchOn) {
        if (state.equals(EVENT_LOG)) {
            return "An event log holds no digests.";
        } else if (state.equals(UNTESTED_BUILD)) {
            return "This build of Spark has not been tested with Embertap's checks, so data passes through unchecked. Set "
                    + ListenerKeys.FORCE_CHECKS.key + "=true to check it anyway.";
        }
        return state.equals(OFF) ? howToSwitchOn : null;
    }
}
