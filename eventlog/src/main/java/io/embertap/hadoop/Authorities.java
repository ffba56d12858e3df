package io.embertap.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Says which certificates to trust. */
final class Authorities {
    private Authorities() {}

    /** Those of a PEM file, and no others. */
    static SSLContext trusting(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            Collection<? extends Certificate> certificates =
                    CertificateFactory.getInstance("X.509").generateCertificates(in);
            if (certificates.isEmpty()) {
                throw new IllegalArgumentException(pem + " holds no certificate in PEM format");
            }
            return trusting(certificates);
        } catch (IOException e) {
            throw new IllegalArgumentException(pem + " cannot be read", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(pem + " holds no certificate in PEM format", e);
        }
    }

    /** Those of the trust store that ssl-client.xml names, beside the JVM's own. Null if there is no such store. */
    static @Nullable SSLContext ofClients(HadoopSettings settings) throws IOException {
        Path file = Path.of(settings.get("ssl.client.truststore.location"));
        if (!Files.isRegularFile(file)) {
            return null;
        }
        String password = settings.get("ssl.client.truststore.password");
        try {
            List<Certificate> certificates = new ArrayList<>(in(null));
            certificates.addAll(
                    in(KeyStore.getInstance(file.toFile(), password.isEmpty() ? null : password.toCharArray())));
            return trusting(certificates);
        } catch (IOException | GeneralSecurityException e) {
            throw new IOException(
                    "the trust store " + file + " of ssl-client.xml cannot be read: " + e.getMessage(), e);
        }
    }

    private static SSLContext trusting(Collection<? extends Certificate> certificates)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate : certificates) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers(store), null);
        return context;
    }

    /** No store stands for the JVM's own. */
    private static List<Certificate> in(@Nullable KeyStore store) throws GeneralSecurityException {
        return List.of(((X509TrustManager) managers(store)[0]).getAcceptedIssuers());
    }

    private static TrustManager[] managers(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }
}
