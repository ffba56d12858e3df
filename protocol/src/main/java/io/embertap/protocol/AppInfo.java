package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who an app is, where it runs and how it wants to be judged. */
public final class AppInfo {
    public String name = "";
    public String workload = "";
    public Map<String, String> labels = new TreeMap<>();
    public String platform = "onprem";
    public @Nullable String sparkVersion;
    public Placement placement = new Placement();

    /** Replaces the service's stall threshold for this app. */
    public @Nullable Long stallAfterMs;

    /** Finding types that must not page for this app. */
    public List<String> mute = new ArrayList<>();

    /** Whether each check runs, as one of the {@code CheckStates}. */
    public String shuffleCheck = "off";

    public String resultCheck = "off";
}
