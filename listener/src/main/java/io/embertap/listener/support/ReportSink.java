package io.embertap.listener.support;

import io.embertap.protocol.PluginReport;

/** Takes a report to the driver. */
public interface ReportSink {
    void send(PluginReport report);
}
