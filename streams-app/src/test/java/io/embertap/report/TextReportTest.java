package io.embertap.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.testing.Profiles;
import io.embertap.testing.SampleLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextReportTest {
    @TempDir
    Path directory;

    @Test
    void aPythonFailureShowsTheErrorAfterItsTraceback() throws IOException {
        String failure =
                "'Reason':'ExceptionFailure','Class Name':'PythonException','Description':'Traceback (most recent call last):\\n"
                        + "  File job.py, line 7, in parse\\n    return rate / count\\n".repeat(40)
                        + "ZeroDivisionError: division by zero\\n'";

        assertThat(report(line -> line.replace("\"Reason\":\"Success\"", failure.replace('\'', '"'))))
                .contains("ZeroDivisionError: division by zero (6 failures");
    }

    @Test
    void aJobThatNoTaskFailedShowsWhyAndMarksItsQuery() throws IOException {
        assertThat(report(line -> line.replace(
                        "\"JobSucceeded\"", "\"JobFailed\",\"Exception\":{\"Message\":\"Job cancelled\"}")))
                .containsPattern("It failed.*\n  Cause.*Job cancelled")
                .containsPattern("Longest queries\n.*\\(failed\\)");
        assertThat(report(line -> line)).doesNotContainIgnoringCase("failed");
    }

    @Test
    void whatTheLogDoesNotSayIsNotShown() throws IOException {
        assertThat(report(line -> line)).contains("on onprem, started 2023");
        assertThat(report(line -> line.contains("LogStart") ? line : "")).doesNotContain("onprem", "1970");
    }

    private String report(UnaryOperator<String> change) throws IOException {
        byte[] log =
                SampleLog.bytes(SampleLog.lines("app-1").stream().map(change).toList());
        return TextReport.of(
                Profiles.of(Files.write(directory.resolve("log"), log)).detail());
    }
}
