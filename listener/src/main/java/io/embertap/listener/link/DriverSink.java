package io.embertap.listener.link;

import io.embertap.listener.support.Log;
import io.embertap.listener.support.ReportSink;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.PluginReport;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.api.plugin.PluginContext;

/** Sends an executor's reports to its driver. One that fails is lost, and the next is tried as usual. */
final class DriverSink implements ReportSink {
    private final PluginContext context;
    private final AtomicBoolean warned = new AtomicBoolean();

    DriverSink(PluginContext context) {
        this.context = context;
    }

    @Override
    public void send(PluginReport report) {
        try {
            context.send(BatchCodec.encodeReport(report));
        } catch (Exception failure) {
            // Scala throws checked exceptions that it does not declare.
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            } else if (!warned.getAndSet(true)) {
                Log.warn("Embertap's plugin lost a report on its way to the driver: " + Log.describe(failure));
            }
        }
    }
}
