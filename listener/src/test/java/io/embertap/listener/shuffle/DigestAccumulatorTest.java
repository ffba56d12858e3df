package io.embertap.listener.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.CheckGap;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DigestAccumulatorTest {
    @ParameterizedTest
    @ValueSource(ints = {0, ShuffleCheck.METHOD, ShuffleCheck.METHOD + 1})
    void digestsCountOnlyFromAJarThatHashesAsTheDriversDoes(int method) throws ReflectiveOperationException {
        ShuffleWrite write = new ShuffleWrite();
        ShuffleRead read = new ShuffleRead();
        DigestAccumulator task = new DigestAccumulator();
        task.add(write);
        task.add(read);
        Field sent = DigestAccumulator.class.getDeclaredField("method");
        sent.setAccessible(true);
        sent.set(task, method);

        List<Event> events = new ArrayList<>();
        ((DigestAccumulator) task.copy()).drainTo(events::add);

        assertThat(events).containsExactly(write, read);
        assertThat(write.unchecked)
                .isEqualTo(read.unchecked)
                .isEqualTo(method == ShuffleCheck.METHOD ? null : CheckGap.UNSUPPORTED);
    }
}
