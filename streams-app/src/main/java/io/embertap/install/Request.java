package io.embertap.install;

import io.embertap.driver.app.Platform;
import java.util.Map;

/**
 * The set-up that is asked for.
 *
 * @param jar the listener's jar, as the cluster reaches it
 * @param script whether a script is to install the jar on the machines, rather than Spark shipping it
 * @param given Spark settings to carry, whose lists are appended to
 * @param defaults Spark settings that hold anyway, whose lists must be repeated where ours replace them
 */
public record Request(
        Platform platform,
        String jar,
        boolean script,
        boolean plugin,
        boolean checks,
        boolean rapids,
        Map<String, String> given,
        Map<String, String> defaults) {}
