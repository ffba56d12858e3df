package io.embertap.profile;

import io.embertap.protocol.GpuSample;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the plugin has read off a run's GPUs. */
public final class GpuUsage {
    public static final int MAX_DEVICES = 128;

    /** Over the GPUs that are known to be the run's own. */
    public GpuReadings held = new GpuReadings();

    /** The part of that in which the executor was running tasks. */
    public GpuReadings working = new GpuReadings();

    /** By host and UUID. */
    public Map<String, Device> devices = new TreeMap<>();

    /** One GPU. */
    public static final class Device {
        public @Nullable String host;
        public GpuSample latest = new GpuSample();
        public GpuReadings readings = new GpuReadings();

        /** When the broker received the latest reading. */
        public long heardAt;
    }
}
