package io.embertap.listener.link;

import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.Part;
import io.embertap.listener.flame.DriverSampler;
import io.embertap.listener.support.Log;
import io.embertap.listener.support.RunningTasks;
import io.embertap.listener.support.Settings;
import io.embertap.listener.threads.ThreadWatch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.PartsInUse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** The plugin's half in the driver. Spark fails the app when a plugin's start throws, so each method guards. */
public final class InDriver implements DriverPlugin {
    private final List<Runnable> stops = new CopyOnWriteArrayList<>();
    private volatile @Nullable AppLink link;

    @Override
    public Map<String, String> init(SparkContext spark, PluginContext context) {
        try {
            ListenerSettings settings = Settings.of(spark.conf());
            if (settings.enabled) {
                start(settings, AppLink.of(spark.conf()), spark.isLocal());
            }
        } catch (Throwable fault) {
            Log.warn("Embertap's plugin is off, because it could not start: " + Log.describe(fault));
        }
        return Collections.emptyMap();
    }

    private void start(ListenerSettings settings, AppLink app, boolean local) {
        link = app;
        PartsInUse started = new PartsInUse();
        started.plugin = true;
        started.flames = settings.flames;
        app.count(started);
        // In local mode the executor's watch is in this same JVM.
        if (!local) {
            stops.add(ThreadWatch.start(settings, "driver", new RunningTasks(), app::receive)::stop);
        }
        if (settings.flames) {
            stops.add(DriverSampler.start(settings.flameIntervalMs, app::receive, app::forwardStacks)::stop);
        }
    }

    /** Spark calls this once it has made its listeners. */
    @Override
    public void registerMetrics(String appId, PluginContext context) {
        AppLink app = link;
        try {
            if (app != null) {
                app.hasListenerFor(Part.PLUGIN);
            }
        } catch (Throwable fault) {
            Log.warn("Embertap's plugin could not look for its listener: " + Log.describe(fault));
        }
    }

    @Override
    public @Nullable Object receive(Object message) {
        AppLink app = link;
        try {
            if (app != null && message instanceof byte[]) {
                app.receive(BatchCodec.decodeReport((byte[]) message));
            }
        } catch (Throwable unreadable) {
            // An executor with another version of the jar costs its samples and nothing else.
        }
        return null;
    }

    @Override
    public void shutdown() {
        stops.forEach(Runnable::run);
    }
}
