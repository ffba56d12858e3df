package io.embertap.listener.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.PluginReport;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.plugin.PluginContext;
import org.junit.jupiter.api.Test;

class DriverSinkTest {
    private final List<Object> delivered = new ArrayList<>();
    private boolean reachable;

    @Test
    void aFailedCallCostsOneReportAndNotTheThreadThatMadeIt() {
        DriverSink sink = new DriverSink((PluginContext) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {PluginContext.class}, (proxy, method, arguments) -> {
                    if (!reachable) {
                        throw new IllegalStateException("Driver endpoint is not known.");
                    }
                    return delivered.add(arguments[0]);
                }));

        sink.send(new PluginReport());
        reachable = true;
        sink.send(new PluginReport());

        assertThat(delivered).hasSize(1);
    }
}
