package io.embertap.examples;

import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Has a {@link FaultyTransport} strike in a job that knows nothing of it. {@code spark.example.fault} names the fault,
 * which one task in {@code spark.example.every} suffers if it reads a shuffle.
 */
public final class FaultSchedule implements SparkPlugin {
    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {};
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            private volatile String fault = "none";
            private volatile int every = 1;

            @Override
            public void init(PluginContext context, Map<String, String> extra) {
                fault = context.conf().get("spark.example.fault");
                every = context.conf().getInt("spark.example.every", 1);
            }

            @Override
            public void onTaskStart() {
                TaskContext task = TaskContext.get();
                if (task.taskAttemptId() % every == 0) {
                    task.getLocalProperties().setProperty(FaultyTransport.FAULT, fault);
                }
            }
        };
    }
}
