package io.embertap.driver.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.MemoryFault;
import io.embertap.protocol.RandomBatches;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.TaskFailure;
import io.embertap.protocol.ThreadSample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventScrubberTest {
    private final Scrubber none = new Scrubber(TextMode.NONE, Credentials.in(Map.of()));

    @Test
    void everyTextOfEveryEventDeclaresItsKind() throws Exception {
        for (long seed = 0; seed < 50; seed++) {
            List<Event> events = new RandomBatches(seed).next().events;

            assertThatCode(() -> EventScrubber.scrub(events, none)).doesNotThrowAnyException();
        }
    }

    public static final class Careless implements Event {
        public List<String> rows = List.of("Mary");
    }

    @Test
    void anEventWithAnUndeclaredTextIsNotSent() {
        assertThatThrownBy(() -> EventScrubber.scrub(List.of(new Careless()), none))
                .hasMessageContaining("Careless.rows");
    }

    @Test
    void aMemoryFaultIsMatchedBeforeItsTextGoes() {
        ExecutorRemoved removed = new ExecutorRemoved();
        removed.reason = "The API gave the following container statuses: termination reason: OOMKilled";

        EventScrubber.scrub(List.of(removed), none);

        assertThat(removed.reason).isNull();
        assertThat(removed.memoryFault).isEqualTo("container");
    }

    @ParameterizedTest
    @CsvSource({"'', heap", "': Metaspace', jvm_limit"})
    void anOutOfMemoryErrorThatNamesNoMemoryIsTheHeaps(String message, String fault) {
        TaskFailure failure = new TaskFailure();
        failure.cause = "java.lang.OutOfMemoryError";
        failure.message = failure.cause + message + "\n\tat java.io.ByteArrayOutputStream.hugeCapacity(Unknown Source)";

        EventScrubber.scrub(List.of(failure), none);

        assertThat(failure.memoryFault).isEqualTo(fault);
    }

    @Test
    void aThreadsNameStaysInTheDriverSinceItCanHoldTheRowInHand() {
        ThreadSample thread = new ThreadSample();
        thread.name = "lookup of Mary";
        Heartbeat heartbeat = new Heartbeat();
        heartbeat.deadlockedThreads.add(thread);

        EventScrubber.scrub(List.of(heartbeat), new Scrubber(TextMode.MASKED, Credentials.in(Map.of())));

        assertThat(thread.name).isNull();
    }

    @Test
    void whatIsLeftOfATasksLackOfMemoryIsNotTakenForTheDrivers() {
        JobEnd job = new JobEnd();
        job.fail("Job aborted due to stage failure: most recent failure: java.lang.OutOfMemoryError: Java heap space");

        EventScrubber.scrub(List.of(job), new Scrubber(TextMode.MASKED, Credentials.in(Map.of())));
        EventCauses.match(job);

        assertThat(job.error).contains("Java heap space");
        assertThat(MemoryFault.named(job.memoryFault)).isEmpty();
    }

    @Test
    void aSecretThatASessionSetIsRemovedFromPlainText() {
        SqlStart start = new SqlStart();
        start.settings.put("fs.azure.account.key.lake", "lanternfish");
        TaskFailure failure = new TaskFailure();
        failure.message = "the store refused lanternfish";

        EventScrubber.scrub(List.of(failure, start), new Scrubber(TextMode.PLAIN, Credentials.in(Map.of())));

        assertThat(failure.message).isEqualTo("the store refused ***");
    }
}
