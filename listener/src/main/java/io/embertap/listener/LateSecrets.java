package io.embertap.listener;

import io.embertap.driver.text.Credentials;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.TaskEnds;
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

    // These are held, since a job that has stopped no longer hands them out.
    private volatile @Nullable SparkContext context;
    private volatile @Nullable Object defaultSession;
    private boolean withoutSql;

    LateSecrets(Credentials credentials) {
        this.credentials = credentials;
    }

    /** Notes where to look, while the context and the session are still there to be found. */
    void note(@Nullable Object session) {
        if (context == null) {
            context = LifecycleEvents.orNull(SparkContext$.MODULE$.getActive());
        }
        if (defaultSession == null && !withoutSql) {
            defaultSession = findDefaultSession();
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
            for (Object session : sessions.toArray()) {
                sessions.remove(session);
                learnFrom(session);
            }
            Object first = defaultSession;
            if (first != null) {
                learnFrom(first);
            }
        } catch (RuntimeException | LinkageError otherInternals) {
            // The settings that each query's start lists are still learnt.
        }
    }

    private @Nullable Object findDefaultSession() {
        try {
            return LifecycleEvents.orNull((Option<?>) Class.forName("org.apache.spark.sql.SparkSession")
                    .getMethod("getDefaultSession")
                    .invoke(null));
        } catch (ReflectiveOperationException | LinkageError absent) {
            withoutSql = true;
            return null;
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
