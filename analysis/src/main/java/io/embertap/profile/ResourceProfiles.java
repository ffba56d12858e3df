package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.ResourceProfileAdded;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The sizes that a run's code asked for, beside those of its settings. */
public final class ResourceProfiles {
    private static final int MAX_PROFILES = 100;

    private final NavigableMap<Integer, ResourceProfileAdded> byId = new TreeMap<>();

    public void add(ResourceProfileAdded profile) {
        byId.put(profile.resourceProfileId, profile);
        if (byId.size() > MAX_PROFILES) {
            byId.pollFirstEntry();
        }
    }

    /** The default profile, and one that is not known, size nothing. */
    public ResourceProfileAdded get(int id) {
        return requireNonNullElse(byId.get(id), new ResourceProfileAdded());
    }
}
