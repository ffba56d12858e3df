package io.embertap.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.api.OperatorDetail;
import io.embertap.compatibility.Golden;
import io.embertap.finding.Finding;
import io.embertap.finding.Recommendation;
import io.embertap.fleet.RunOrder;
import io.embertap.fleet.Slice;
import io.embertap.protocol.StreamProgress;
import io.embertap.testing.FakeDriver;
import io.embertap.topology.Simulation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PagesTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void aDeadlockAcrossTeamsShowsUnderEachTeam() {
        for (String team : List.of("ads", "search")) {
            driver(team + "-etl", team).starve(4);
        }
        driver("elsewhere", "web").idle();
        cluster.pass(150);

        FleetPage ads = fleet("", "team=ads");
        assertThat(ads.apps.items()).extracting(AppSummary::name).containsExactly("ads-etl");
        assertThat(ads.problems)
                .singleElement()
                .satisfies(deadlock -> assertThat(deadlock.labels()).doesNotContainKey("team"));
        assertThat(fleet("", "team=web").problems).isEmpty();
        assertThat(fleet(" ETL  search", "").apps.items())
                .extracting(AppSummary::name)
                .containsExactly("search-etl");
        assertThat(fleet("deadlock", "").problems).hasSize(1);

        DeadlockDrawing drawing = new FindingPage(ads.problems.get(0), cluster.fleet(), List.of()).drawing;
        assertThat(drawing.apps())
                .extracting(DeadlockDrawing.Box::name)
                .containsExactlyInAnyOrder("ads-etl", "search-etl");
        assertThat(drawing.arrows()).extracting(DeadlockDrawing.Arrow::holds).containsExactly(true, false, true, false);
    }

    @Test
    void aNameStaysTextInTheDrawing() {
        for (String id : List.of("first", "second")) {
            driver(id, "ads").starve(4).app.name = "\"><i>報表";
        }
        cluster.pass(150);

        FindingPage page = new FindingPage(fleet("", "").problems.get(0), cluster.fleet(), List.of());
        assertThat(Pages.finding(new Frame("../", 0, null, Map.of()), page))
                .containsSubsequence("id=\"drawing\"", "&lt;i&gt;報表", "id=\"apps\"")
                .doesNotContain("\"><i>");
    }

    @Test
    void olderAppsAreOnTheNextPageUnderTheSameFilter() {
        for (int app = 0; app < 51; app++) {
            driver("app-" + app, "a&b");
        }
        cluster.pass(5);

        FleetPage first = fleet("", "team=a&b");
        assertThat(Pages.fleet(new Frame("./", 0, null, Map.of()), first))
                .contains("1–50 of 51", "./?label=team%3Da%26b&amp;cursor=");
        FleetPage second = new FleetPage(cluster.fleet(), first.filter, RunOrder.START, first.apps.next());
        assertThat(second.apps.previous()).isEmpty();
        assertThat(first.apps.items()).hasSize(50).doesNotContainAnyElementsOf(second.apps.items());
        assertThat(second.apps.items()).hasSize(1);
    }

    @Test
    void aLabelInTheSearchFindsThatLabelAlone() {
        driver("first", "ads");
        driver("second", "ads-eu");
        driver("orders hour=04", "web");
        cluster.pass(5);
        assertThat(fleet("team=ads", "").apps.items())
                .extracting(AppSummary::name)
                .containsExactly("first");
        assertThat(fleet("ads", "").apps.items()).hasSize(2);
        assertThat(fleet("hour=04", "").apps.items()).hasSize(1);
    }

    @Test
    void aLabelWithThousandsOfValuesDoesNotCrowdOutATeam() {
        for (int app = 0; app < 300; app++) {
            Map<String, String> labels = new HashMap<>(Map.of("team", "t" + app));
            for (int name = 0; name < 7; name++) {
                labels.put("a" + name, "v" + app);
            }
            labels.put("zone", "eu");
            driver("app-" + app, "").app.labels = labels;
        }
        cluster.pass(5);
        Choices choices = fleet("", "").choices;
        assertThat(choices.labels()).hasSize(2000).contains("zone=eu");
        assertThat(choices.unlisted()).isEqualTo(401);
    }

    @Test
    void appsSortByCostAndPageBothWays() {
        for (int cores = 1; cores <= 5; cores++) {
            driver("cores-" + cores, "ads").start(Map.of()).addExecutor(cores);
        }
        cluster.pass(10);
        Slice<AppSummary> page = RunOrder.COST.page(cluster.fleet(), any -> true, "", 2);
        page = RunOrder.COST.page(cluster.fleet(), any -> true, page.next(), 2);
        page = RunOrder.COST.page(cluster.fleet(), any -> true, page.next(), 2);
        assertThat(page.items()).extracting(AppSummary::name).containsExactly("cores-1");
        page = RunOrder.COST.page(cluster.fleet(), any -> true, page.previous(), 2);
        assertThat(page.items()).extracting(AppSummary::name).containsExactly("cores-3", "cores-2");
        assertThat(List.of(page.offset(), page.total())).containsExactly(2, 5);
    }

    @Test
    void theDrawingTellsLongNamesApartAndTheRunbookHasTheirCommands() {
        for (String region : List.of("eu", "us")) {
            FakeDriver driver = driver("spark-" + region, "ads").starve(4);
            driver.app.name = "nightly-customer-revenue-attribution-" + region;
            driver.app.labels = Map.of("namespace", "ads");
        }
        cluster.pass(150);
        Finding deadlock = fleet("", "").problems.get(0);
        assertThat(new FindingPage(deadlock, cluster.fleet(), List.of()).drawing.apps())
                .extracting(DeadlockDrawing.Box::name)
                .containsExactlyInAnyOrder("…on-eu", "…on-us");

        Map<String, String> values = Runbooks.values("https://example.com", cluster.fleet(), deadlock);
        assertThat(Runbooks.named("executor_starvation.md", values)
                        .orElseThrow()
                        .html())
                .contains(
                        "https://example.com/api/v1/findings/" + deadlock.id(),
                        "-n ads -l spark-app-selector=spark-eu");
    }

    @Test
    void aLabelThatAShellWouldRunIsNotPutIntoARunbook() {
        driver("starved", "ads").starve(4).app.labels = Map.of("namespace", "x; rm -r .");
        cluster.pass(150);
        assertThat(Runbooks.values("", cluster.fleet(), fleet("", "").problems.get(0)))
                .containsEntry("APP_ID", "starved")
                .doesNotContainKey("NAMESPACE");
    }

    @Test
    void aPlanOfHundredsOfOperatorsIsFoldedAroundItsCostliest() {
        List<OperatorDetail> plan = new ArrayList<>();
        for (int id = 0; id <= 300; id++) {
            boolean costliest = id == 0 || id == 298 || id == 299 || id == 300;
            plan.add(new OperatorDetail(
                    id,
                    id == 0 ? null : id % 3 == 1 ? 0 : id - 1,
                    "Sort",
                    null,
                    null,
                    List.of(),
                    id == 300 ? 9000L : 1L,
                    null,
                    null,
                    1L,
                    null,
                    null,
                    costliest ? true : null));
        }
        PlanDrawing folded = new PlanDrawing(plan, false);
        assertThat(folded.boxes)
                .hasSizeLessThan(75)
                .filteredOn(box -> box.tone().equals("costliest"))
                .extracting(PlanDrawing.Box::id)
                .containsExactly(300);
        assertThat(folded.folded
                        + folded.boxes.stream().filter(box -> box.id() >= 0).count())
                .isEqualTo(301);

        List<PlanDrawing.Box> boxes = new PlanDrawing(plan, true).boxes;
        assertThat(boxes)
                .hasSize(301)
                .allSatisfy(box -> assertThat(boxes)
                        .filteredOn(other -> Math.abs(other.x() - box.x()) < PlanDrawing.BOX_WIDTH
                                && Math.abs(other.y() - box.y()) < PlanDrawing.BOX_HEIGHT)
                        .hasSize(1));
    }

    @Test
    void aStreamHasChartsOfItsLatestBatches() {
        FakeDriver driver = driver("clicks", "ads").start(Map.of());
        for (int batch = 0; batch < 70; batch++) {
            StreamProgress progress = new StreamProgress();
            progress.queryId = "q";
            progress.batchId = batch;
            progress.durationMs = 1000L + batch;
            progress.backlog = 5L * batch;
            driver.send(progress);
        }
        cluster.pass(5);

        List<ColumnChart> charts =
                new AppPage(cluster.app(driver), List.of()).streams().get(0).charts();
        assertThat(charts).extracting(ColumnChart::description).containsExactly("Batch time", "Backlog");
        assertThat(charts.get(1).columns())
                .hasSize(60)
                .extracting(ColumnChart.Column::label)
                .startsWith("50")
                .endsWith("345");
    }

    @Test
    void aLinkIsFilledInOrLeftOut() {
        FakeDriver driver = driver("a/1", "ads");
        driver.app.name = "$1 & 表";
        cluster.pass(5);
        AppSummary app = cluster.summary(driver);
        List<LinkTemplate> templates = List.of(
                new LinkTemplate(
                        "Logs",
                        "https://example.com/{appId}?q={\"n\":\"{name}\"}&team={labels.team}&to={endTime}",
                        app.cluster()),
                new LinkTemplate("Of another cluster", "https://example.com/{appId}", "elsewhere"),
                new LinkTemplate("Of a missing label", "https://example.com/{labels.dag}", null));

        assertThat(LinkTemplate.of(templates, app))
                .containsExactly(new LinkTemplate.Link(
                        "Logs",
                        "https://example.com/a%2F1?q={\"n\":\"%241%20%26%20%E8%A1%A8\"}&team=ads&to=" + app.heardAt()));
        assertThat(templates).allMatch(template -> LinkTemplate.isValid(template.url()));
        assertThat(List.of("javascript:alert(1)", "{name}", "https://example.com/{app_id}"))
                .noneMatch(LinkTemplate::isValid);
    }

    @Test
    void anAppThatAReplicaOfTheLastReleaseSendsHasItsPage() throws IOException {
        for (JsonNode sent : Golden.lines("data-directory-shown.jsonl")) {
            AppPage page = new AppPage(Json.read(Json.bytes(sent), AppDetail.class), List.of());
            assertThat(Pages.app(new Frame("../", 0, null, Map.of()), page))
                    .contains(sent.get("appId").asText(), "Stage 0");
        }
    }

    @Test
    void copiedAdviceIsSafeInAShell() {
        List<Recommendation> advice = List.of(
                new Recommendation("spark.a", null, "2", "", Map.of(), "", null, null),
                new Recommendation("spark.b", null, "-Dx=$y; z", "", Map.of(), "", null, null));

        assertThat(AppPage.confLines(advice)).isEqualTo("--conf spark.a=2 \\\n--conf 'spark.b=-Dx=$y; z'");
    }

    @Test
    void onlyRunbooksAreServedAsRunbooks() {
        assertThat(Runbooks.named("driver_lost.md", Map.of()).orElseThrow().html())
                .contains("<h1>Driver lost</h1>");
        assertThat(List.of("../pages.js", "absent.md", ""))
                .allMatch(name -> Runbooks.named(name, Map.of()).isEmpty());
    }

    private FakeDriver driver(String name, String team) {
        FakeDriver driver = cluster.driver(name);
        driver.app.labels = Map.of("team", team);
        return driver;
    }

    private FleetPage fleet(String search, String label) {
        return new FleetPage(cluster.fleet(), new FleetFilter(search, "", "", "", List.of(label)), RunOrder.START, "");
    }
}
