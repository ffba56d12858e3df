package io.embertap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import org.junit.jupiter.api.Test;

/** Fails the build if the jar could clash with a class of Spark's or of the user's. */
class ShadedJarIT {
    private static final int JAVA_8 = 52;

    @Test
    void holdsOnlyOurOwnAndRelocatedJava8Classes() throws IOException {
        try (JarFile jar = new JarFile(System.getProperty("embertap.jar"))) {
            List<JarEntry> files =
                    jar.stream().filter(entry -> !entry.isDirectory()).toList();

            assertThat(files)
                    .extracting(JarEntry::getName)
                    .contains(
                            "io/embertap/EmbertapListener.class",
                            "io/embertap/shaded/kafka/clients/producer/KafkaProducer.class")
                    .filteredOn(
                            name -> !name.matches(
                                    "io/embertap/.*|NOTICE|META-INF/(services/io\\.embertap\\..*|MANIFEST.MF|[\\w-]*(LICENSE|NOTICE)(\\.txt)?)"))
                    .isEmpty();
            for (JarEntry file : files) {
                if (file.getName().endsWith(".class")) {
                    try (InputStream bytes = jar.getInputStream(file)) {
                        assertThat((int) ByteBuffer.wrap(bytes.readNBytes(8)).getShort(6))
                                .as(file.getName())
                                .isLessThanOrEqualTo(JAVA_8);
                    }
                }
            }
        }
    }

    @Test
    void theJarForLoginPluginsHoldsNoKafka() throws IOException {
        try (JarFile jar = new JarFile(System.getProperty("embertap.jar").replace(".jar", "-stock-kafka.jar"))) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("io/embertap/EmbertapListener.class")
                    .allMatch(name -> name.startsWith("io/embertap/") && !name.contains("/kafka/"));
        }
    }

    /** A system test has the other order, in which the listener logs in first. */
    @Test
    void afterAStockClientHasLoggedInEachClientStillGetsItsOwnSasl() throws Exception {
        List<String> kafkas = List.of("org.apache.kafka", "io.embertap.shaded.kafka");
        for (String kafka : kafkas) {
            Class.forName(kafka + ".common.security.oauthbearer.OAuthBearerLoginModule");
        }
        for (String kafka : kafkas) {
            CallbackHandler handler = Class.forName(
                            kafka + ".common.security.oauthbearer.internals.OAuthBearerSaslClientCallbackHandler")
                    .asSubclass(CallbackHandler.class)
                    .getConstructor()
                    .newInstance();

            SaslClient client =
                    Sasl.createSaslClient(new String[] {"OAUTHBEARER"}, null, "kafka", "broker", Map.of(), handler);

            assertThat(client.getClass().getName()).startsWith(kafka);
        }
    }
}
