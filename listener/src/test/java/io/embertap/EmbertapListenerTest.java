package io.embertap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class EmbertapListenerTest {
    @Test
    void aConstructorThatCannotStartDoesNotThrow() {
        SparkConf broken = new SparkConf(false) {
            @Override
            public scala.Tuple2<String, String>[] getAll() {
                throw new NoSuchMethodError("a Spark that we do not know");
            }
        };

        assertThatCode(() -> new EmbertapListener(broken).onJobEnd(null)).doesNotThrowAnyException();
    }

    @Test
    void noCallbackThrowsWhateverItIsGiven() {
        // With no address, the sender opens no connection.
        EmbertapListener listener =
                new EmbertapListener(new SparkConf(false).set("spark.embertap.kafka.bootstrap.servers", "none"));

        assertThat(EmbertapListener.class.getDeclaredMethods())
                .filteredOn(method -> method.getName().startsWith("on"))
                .hasSizeGreaterThan(10)
                .allSatisfy(callback -> assertThatCode(() -> callback.invoke(listener, (Object) null))
                        .doesNotThrowAnyException());
    }
}
