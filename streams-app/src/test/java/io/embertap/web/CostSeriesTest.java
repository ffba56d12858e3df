package io.embertap.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.cost.Account;
import io.embertap.cost.DayUsage;
import io.embertap.fleet.Accounts;
import io.embertap.profile.HeldByDay;
import io.embertap.topology.Simulation;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CostSeriesTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void aSmallInstallationIsSummedAtEachScrapeAndALargeOneWithinFiveMinutes() {
        Accounts accounts = cluster.fleet().accounts();
        CostSeries costs = new CostSeries(accounts);
        long now = cluster.now();
        assertThat(costs.at(now).bytes()).isZero();

        accounts.set("0", account(now, "first"));
        long one = costs.at(now).bytes();
        assertThat(one).isPositive();

        IntStream.range(1, 100_000).forEach(id -> accounts.set("" + id, account(now, "workload-" + id)));
        assertThat(costs.at(now + 299_000).bytes()).isEqualTo(one);
        assertThat(costs.at(now + 300_000).bytes()).isGreaterThan(one);
    }

    private static Account account(long now, String workload) {
        return new Account(
                "2030-01",
                "prod",
                workload,
                Map.of(),
                List.of(new DayUsage(HeldByDay.dayOf(now), 1000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)));
    }
}
