package io.embertap.listener.send;

import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The logging back end of the bundled Kafka client. Left alone, that client prints its settings into the driver's log
 * and then a warning a second while the broker is away. Here only its last warning is kept, to explain a time-out.
 */
public final class KafkaLogCapture implements SLF4JServiceProvider {
    private static volatile @Nullable String lastWarning;

    static @Nullable String lastWarning() {
        return lastWarning;
    }

    static void clear() {
        lastWarning = null;
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new WarningKeeper(name.endsWith(".NetworkClient") || name.endsWith(".ClientUtils"));
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0.99";
    }

    @Override
    public void initialize() {}

    private static final class WarningKeeper extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;

        private final boolean aboutConnections;

        WarningKeeper(boolean aboutConnections) {
            this.aboutConnections = aboutConnections;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable thrown) {
            String message =
                    MessageFormatter.basicArrayFormat(pattern, arguments).replaceFirst("^\\[Producer[^]]*] ", "");
            // This one follows each real cause and would hide it.
            if (!message.startsWith("Bootstrap broker")) {
                lastWarning = message;
            }
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return false;
        }

        @Override
        public boolean isWarnEnabled() {
            return aboutConnections;
        }

        @Override
        public boolean isErrorEnabled() {
            return aboutConnections;
        }
    }
}
