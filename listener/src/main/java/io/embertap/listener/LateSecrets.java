package io.embertap.listener;

import io.embertap.listener.support.Reflect;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.text.Credentials;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/** Learns the secrets that a job sets while it runs: in a SQL session, in Hadoop's configuration or in its environment. */
final class LateSecrets {
    private static final int MAX_SESSIONS = 100;

    private final Credentials credentials;

    /** Those that have run a query since the last look. */
    private final Set<Object> sessions = ConcurrentHashMap.newKeySet();

    private volatile @Nullable SparkContext context;

    LateSecrets(Credentials credentials) {
        this.credentials = credentials;
    }

    /** Notes where to look, while the context and the session are still there to be found. */
    void note(@Nullable Object session) {
        if (context == null) {
            context = LifecycleEvents.orNull(SparkContext$.MODULE$.getActive());
        }
        if (session != null && sessions.size() < MAX_SESSIONS) {
            sessions.add(session);
        }
    }

    /** Runs on the sender's thread, before the events are scrubbed. */
    void learnFor(List<Event> events) {
        if (events.stream()
                .allMatch(event ->
                        event instanceof TaskEnds || event instanceof Heartbeat || event instanceof ExecutorMemory)) {
            return;
        }
        System.getenv().forEach(credentials::learn);
        try {
            SparkContext spark = context;
            Configuration hadoop = spark == null ? null : spark.hadoopConfiguration();
            if (hadoop != null) {
                hadoop.forEach(setting -> credentials.learn(setting.getKey(), setting.getValue()));
            }
            for (Object session : sessions) {
                sessions.remove(session);
                learnFrom(session);
            }
            Option<?> first = (Option<?>) Class.forName("org.apache.spark.sql.SparkSession")
                    .getMethod("getDefaultSession")
                    .invoke(null);
            if (first.isDefined()) {
                learnFrom(first.get());
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError noSqlOrOtherInternals) {
            // The settings that each query's start lists are still learnt.
        }
    }

    private void learnFrom(Object session) {
        // The field, since its getter would set up a session that the job has not used.
        Object state = Reflect.field(session.getClass(), session, "sessionState");
        if (state != null) {
            for (Tuple2<?, ?> setting : Reflect.list(Reflect.call(state, "conf"), "getAllConfs", Tuple2.class)) {
                credentials.learn(String.valueOf(setting._1()), String.valueOf(setting._2()));
            }
        }
    }
}
