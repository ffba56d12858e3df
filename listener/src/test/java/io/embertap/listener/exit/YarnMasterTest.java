package io.embertap.listener.exit;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunOutcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The messages and codes are those of Spark's ApplicationMaster. */
class YarnMasterTest {
    record Master(boolean finished, String finalStatus, int exitCode, String finalMsg) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true  | SUCCEEDED | 0   |                                                                 | SUCCEEDED | 0   |
            true  | FAILED    | 15  | User class threw exception: a.BadError: no                      | FAILED    |     | a.BadError: no
            true  | FAILED    | 15  | User application exited with status 15                          | FAILED    | 15  | printed
            true  | FAILED    | 143 | User application exited with status 143                         | KILLED    | 143 |
            true  | FAILED    | 11  | Max number of executor failures (3) reached                     | FAILED    | 11  |
            true  | FAILED    | 12  | Attempt 1 doesn't exist in ApplicationMasterService cache.      | KILLED    |     |
            true  | FAILED    | 16  | Shutdown hook called before final status was reported.          | FAILED    |     |
            false | FAILED    | 0   | ""                                                              | FAILED    |     |
            false | SUCCEEDED | 0   | ""                                                              | UNKNOWN   |     |
            """)
    void theMastersVerdictIsTheOutcome(
            boolean finished,
            String status,
            int code,
            String message,
            RunOutcome outcome,
            Integer exitCode,
            String error)
            throws Exception {
        ProgramExit exit = new YarnMaster(new Master(finished, status, code, message)).exit(1, () -> "printed");

        assertThat(exit.outcome).isEqualTo(outcome);
        assertThat(exit.exitCode).isEqualTo(exitCode);
        assertThat(exit.error == null ? null : exit.error.strip()).isEqualTo(error);
    }
}
