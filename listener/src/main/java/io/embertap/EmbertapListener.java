package io.embertap;

import io.embertap.listener.Inbox;
import io.embertap.listener.Recorder;
import io.embertap.listener.Startup;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.support.Log;
import java.util.function.BiConsumer;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerResourceProfileAdded;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.jspecify.annotations.Nullable;

/**
 * Publishes an app's events to Kafka. Switch it on with {@code spark.extraListeners=io.embertap.EmbertapListener}.
 *
 * <p>Spark stops the whole context when a listener's constructor throws, or when a callback throws an {@link Error}.
 * This class therefore does nothing but guard.
 */
public final class EmbertapListener extends SparkListener {
    private final @Nullable Recorder recorder;
    private final @Nullable Inbox inbox;
    private final @Nullable AppLink link;
    private volatile boolean faultLogged;

    public EmbertapListener(SparkConf conf) {
        Recorder started = null;
        Inbox opened = null;
        AppLink shared = null;
        try {
            shared = AppLink.of(conf);
            started = Startup.start(conf);
            if (started != null) {
                opened = new Inbox();
                opened.start();
            }
        } catch (Throwable fault) {
            Log.warn("Embertap is off for this application, because it could not start: " + Log.describe(fault));
        }
        recorder = started;
        inbox = opened;
        link = shared;
    }

    @Override
    public void onApplicationStart(SparkListenerApplicationStart event) {
        guarded(event, Recorder::applicationStart);
    }

    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd event) {
        // The JVM may exit as soon as Spark's bus is empty.
        if (inbox != null) {
            inbox.close();
        }
        guarded(event, Recorder::applicationEnd);
    }

    @Override
    public void onExecutorAdded(SparkListenerExecutorAdded event) {
        guarded(event, Recorder::executorAdded);
    }

    @Override
    public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
        guarded(event, Recorder::executorRemoved);
    }

    @Override
    public void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate event) {
        guarded(event, Recorder::executorMetrics);
    }

    @Override
    public void onResourceProfileAdded(SparkListenerResourceProfileAdded event) {
        guarded(event, Recorder::resourceProfileAdded);
    }

    @Override
    public void onJobStart(SparkListenerJobStart event) {
        guarded(event, Recorder::jobStart);
    }

    @Override
    public void onJobEnd(SparkListenerJobEnd event) {
        guarded(event, Recorder::jobEnd);
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
        guarded(event, Recorder::stageSubmitted);
    }

    @Override
    public void onStageCompleted(SparkListenerStageCompleted event) {
        guarded(event, Recorder::stageCompleted);
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart event) {
        guarded(event, Recorder::taskStart);
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
        guarded(event, Recorder::taskEnd);
    }

    @Override
    public void onOtherEvent(SparkListenerEvent event) {
        guarded(event, Recorder::otherEvent);
    }

    private <E> void guarded(E event, BiConsumer<Recorder, E> callback) {
        Recorder reader = recorder;
        if (reader == null || inbox == null || link == null) {
            return;
        }
        try {
            if (!link.isRehearsed(event)) {
                inbox.add(() -> read(reader, event, callback));
            }
        } catch (Throwable fault) {
            note(reader, fault);
        }
    }

    private <E> void read(Recorder reader, E event, BiConsumer<Recorder, E> callback) {
        try {
            reader.beforeEvent();
            callback.accept(reader, event);
            reader.afterEvent();
        } catch (Throwable fault) {
            note(reader, fault);
        }
    }

    private void note(Recorder reader, Throwable fault) {
        reader.countFault();
        if (!faultLogged) {
            faultLogged = true;
            Log.warn("Embertap could not read an event, so this app's profile will be incomplete: "
                    + Log.describe(fault));
        }
    }
}
