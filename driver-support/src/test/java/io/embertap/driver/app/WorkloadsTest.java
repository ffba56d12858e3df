package io.embertap.driver.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.TextMode;
import io.embertap.protocol.AppInfo;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            juno-2016-10-05:21                | juno
            juno-2016-10-05:21:30             | juno
            juno 2016-10-05 21:30:00          | juno
            juno-2016-10-05T21:30:00+02:00    | juno
            orders dt=2026-12-28 hour=04      | orders
            orders/dt=2026-12-28/hour=04      | orders
            orders year=2026, month=12, day=8 | orders
            orders run_date=20261228 region=eu | orders region=eu
            billing-2026-12                   | billing
            report 04:00                      | report
            load-x7k2p                        | load
            load-bqzwm                        | load
            load-20261228-x7k2p               | load
            load-a1b2c3xy                     | load
            bench-tpcds                       | bench-tpcds
            export-pgsql                      | export-pgsql
            top100-v2                         | top100-v2
            copy-s3backup                     | copy-s3backup
            nds-query72a                      | nds-query72a
            train-fp256                       | train-fp256
            load shard=3                      | load shard=3
            load batch=eu                     | load batch=eu
            """)
    void runsOfOneJobShareAWorkloadAndOtherJobsDoNot(String name, String workload) {
        AppInfo app = describe(Map.of("spark.app.name", name));
        assertThat(Workloads.of(app)).isEqualTo(workload);
        app.workloadGiven = null;
        assertThat(Workloads.of(app)).as("from a listener of format version 1").isEqualTo(workload);
    }

    @Test
    void aWorkloadThatWasGivenStaysAsItIs() {
        AppInfo app = describe(Map.of("spark.app.name", "etl", "spark.embertap.workload", "load-x7k2p hour=04"));
        assertThat(Workloads.of(app)).isEqualTo("load-x7k2p hour=04");
        app.workloadGiven = null;
        assertThat(Workloads.of(app)).isEqualTo("load-x7k2p hour=04");
    }

    @Test
    void theOperatorsNameForAnAppLosesItsSuffixToo() {
        assertThat(Workloads.of(describe(Map.of(
                        "spark.app.name",
                        "Main",
                        "spark.kubernetes.driver.label.sparkoperator.k8s.io/app-name",
                        "load-x7k2p"))))
                .isEqualTo("load");
    }

    private static AppInfo describe(Map<String, String> settings) {
        return AppDescriber.describe(
                new SparkSettings(settings), "4.0.0", new Scrubber(TextMode.MASKED, Credentials.in(settings)));
    }
}
