package io.embertap.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.embertap.hadoop.HadoopClient.Keytab;
import io.embertap.hadoop.HadoopClient.LoginException;
import java.io.IOException;
import java.nio.file.Files;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginContext;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;
import org.ietf.jgss.Oid;
import org.jspecify.annotations.Nullable;

/** Logs in, and makes the SPNEGO tokens of that login. */
final class Kerberos {
    private static final String SPNEGO = "1.3.6.1.5.5.2";
    private static final String CONFIGURATION_PROPERTY = "java.security.krb5.conf";

    /** Short, so that a changed keytab or server key is soon picked up. Hadoop's cookie makes tokens rare anyway. */
    private static final Duration KEEP_LOGIN = Duration.ofMinutes(1);

    /** So that a poll with a wrong key does not hammer the KDC. */
    private static final Duration KEEP_FAILURE = Duration.ofSeconds(5);

    private final @Nullable Keytab keytab;
    private @Nullable Subject subject;
    private long loggedInNanos;
    private @Nullable String failure;
    private long failedNanos;

    Kerberos(@Nullable Keytab keytab) {
        this.keytab = keytab;
    }

    synchronized String token(String host) throws LoginException {
        if (failure != null && System.nanoTime() - failedNanos < KEEP_FAILURE.toNanos()) {
            throw new LoginException(failure);
        }
        try {
            if (subject == null || !isFresh(subject)) {
                subject = logIn();
                loggedInNanos = System.nanoTime();
            }
            return token(subject, host);
        } catch (LoginException e) {
            subject = null;
            failure = e.getMessage();
            failedNanos = System.nanoTime();
            throw e;
        }
    }

    private boolean isFresh(Subject login) {
        return System.nanoTime() - loggedInNanos < KEEP_LOGIN.toNanos()
                && login.getPrivateCredentials(KerberosTicket.class).stream().allMatch(KerberosTicket::isCurrent);
    }

    private Subject logIn() throws LoginException {
        if (keytab != null && !Files.isReadable(keytab.file())) {
            throw new LoginException("the keytab " + keytab.file() + " cannot be read");
        }
        // kinit follows this variable, and the JDK does not.
        String configuration = System.getenv("KRB5_CONFIG");
        if (configuration != null && System.getProperty(CONFIGURATION_PROPERTY) == null) {
            System.setProperty(CONFIGURATION_PROPERTY, configuration);
        }
        try {
            LoginContext context = new LoginContext("embertap", new Subject(), null, new LoginSettings(options()));
            context.login();
            return context.getSubject();
        } catch (javax.security.auth.login.LoginException | IllegalArgumentException e) {
            throw new LoginException(explain(e));
        }
    }

    private Map<String, String> options() {
        // Refreshing also forgets which KDCs were away.
        Map<String, String> options = new HashMap<>(Map.of("doNotPrompt", "true", "refreshKrb5Config", "true"));
        options.putAll(
                keytab == null
                        ? Map.of("useTicketCache", "true")
                        : Map.of(
                                "useKeyTab",
                                "true",
                                "keyTab",
                                keytab.file().toString(),
                                "principal",
                                keytab.principal()));
        return options;
    }

    private String explain(Exception failed) {
        // The JDK words a missing ticket or key as the prompt that it may not show.
        boolean missing = reason(failed).startsWith("Unable to obtain");
        if (keytab != null) {
            return missing
                    ? "the keytab " + keytab.file() + " holds no key for " + keytab.principal()
                    : "the Kerberos login of " + keytab.principal() + " failed: " + reason(failed);
        } else if (!missing) {
            return "the Kerberos login from the ticket cache failed: " + reason(failed);
        }
        return "the server asks for Kerberos, and the ticket cache holds no valid ticket. "
                + "Run kinit. Java reads only a cache that is a file, which KRB5CCNAME can name";
    }

    private static String token(Subject login, String host) throws LoginException {
        try {
            return Base64.getEncoder()
                    .encodeToString(Subject.doAs(login, (PrivilegedExceptionAction<byte[]>) () -> initiate(host)));
        } catch (PrivilegedActionException e) {
            throw new LoginException("Kerberos gave no ticket for HTTP/" + host + ": " + reason(e));
        }
    }

    private static byte[] initiate(String host) throws GSSException {
        GSSManager manager = GSSManager.getInstance();
        GSSName server = manager.createName("HTTP@" + host, GSSName.NT_HOSTBASED_SERVICE);
        GSSContext context = manager.createContext(server, new Oid(SPNEGO), null, GSSContext.DEFAULT_LIFETIME);
        try {
            return context.initSecContext(new byte[0], 0, 0);
        } finally {
            context.dispose();
        }
    }

    /** The innermost cause that says something, less the decoder's complaint that the JDK hangs on every refusal. */
    private static String reason(Throwable failed) {
        Throwable cause = failed;
        while (cause.getCause() != null && !cause.getClass().getSimpleName().equals("KrbException")) {
            cause = cause.getCause();
        }
        String reason = requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        return cause instanceof IOException ? "the KDC cannot be reached (" + reason + ")" : reason;
    }

    /** The JDK's login module, with no JAAS file. */
    private static final class LoginSettings extends Configuration {
        private final Map<String, String> options;

        LoginSettings(Map<String, String> options) {
            this.options = options;
        }

        @Override
        public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            return new AppConfigurationEntry[] {
                new AppConfigurationEntry(
                        "com.sun.security.auth.module.Krb5LoginModule", LoginModuleControlFlag.REQUIRED, options)
            };
        }
    }
}
