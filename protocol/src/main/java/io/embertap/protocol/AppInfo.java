package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who an app is, where it runs and how it wants to be judged. */
public final class AppInfo {
    @Text(Text.Kind.NAME)
    public String name = "";

    @Text(Text.Kind.NAME)
    public String workload = "";

    /** Whether the workload was given as it is, and not made from a name. Absent in format version 1. */
    public @Nullable Boolean workloadGiven;

    @Text(Text.Kind.LABEL)
    public Map<String, String> labels = new TreeMap<>();

    @Text(Text.Kind.ID)
    public String platform = "onprem";

    @Text(Text.Kind.ID)
    public @Nullable String sparkVersion;

    public Placement placement = new Placement();

    /** Replaces the service's stall threshold for this app. */
    public @Nullable Long stallAfterMs;

    /** Finding types that must not page for this app. */
    @Text(Text.Kind.ID)
    public List<String> mute = new ArrayList<>();

    /** Finding types that only warn by default, and are to page for this app. */
    @Text(Text.Kind.ID)
    public List<String> page = new ArrayList<>();

    /** When its workload must have succeeded, as a {@code Deadline}. */
    @Text(Text.Kind.ID)
    public @Nullable String due;

    /** What {@code embertap run} knows it by: digests of the program and of its settings, and a random part. */
    @Text(Text.Kind.ID)
    public @Nullable String launchId;

    /** The settings that tuning gave it. */
    @Text(Text.Kind.SETTINGS)
    public @Nullable Map<String, String> tuning;

    /** Whether each check runs, as one of the {@code CheckStates}. */
    @Text(Text.Kind.ID)
    public String shuffleCheck = "off";

    @Text(Text.Kind.ID)
    public String resultCheck = "off";

    /** The same for the seal. Absent unless the app asks for it. */
    @Text(Text.Kind.ID)
    public @Nullable String seal;
}
