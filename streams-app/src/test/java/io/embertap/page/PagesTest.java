package io.embertap.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.compatibility.Golden;
import io.embertap.finding.Recommendation;
import io.embertap.testing.FakeDriver;
import io.embertap.topology.Simulation;
import java.io.IOException;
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
        assertThat(ads.apps).extracting(AppSummary::name).containsExactly("ads-etl");
        assertThat(ads.problems)
                .singleElement()
                .satisfies(deadlock -> assertThat(deadlock.labels()).doesNotContainKey("team"));
        assertThat(fleet("", "team=web").problems).isEmpty();
        assertThat(fleet(" ETL  search", "").apps).extracting(AppSummary::name).containsExactly("search-etl");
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
        assertThat(Pages.finding(new Frame("../", 0, null), page))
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
        String older = first.older(new Frame("./", 0, null));
        assertThat(older).startsWith("./?label=team%3Da%26b&cursor=");
        FleetPage second = new FleetPage(cluster.fleet(), first.filter, older.replaceFirst(".*cursor=", ""));
        assertThat(first.apps).hasSize(50).doesNotContainAnyElementsOf(second.apps);
        assertThat(second.apps).hasSize(1);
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
            assertThat(Pages.app(new Frame("../", 0, null), page))
                    .contains(sent.get("appId").asText(), "Stage 0");
        }
    }

    @Test
    void copiedAdviceIsSafeInAShell() {
        List<Recommendation> advice = List.of(
                new Recommendation("spark.a", null, "2", "", Map.of(), "", null),
                new Recommendation("spark.b", null, "-Dx=$y; z", "", Map.of(), "", null));

        assertThat(AppPage.confLines(advice)).isEqualTo("--conf spark.a=2 \\\n--conf 'spark.b=-Dx=$y; z'");
    }

    @Test
    void onlyRunbooksAreServedAsRunbooks() {
        assertThat(Runbooks.named("driver_lost.md").orElseThrow().html()).contains("<h1>Driver lost</h1>");
        assertThat(List.of("../pages.js", "absent.md", ""))
                .allMatch(name -> Runbooks.named(name).isEmpty());
    }

    private FakeDriver driver(String name, String team) {
        FakeDriver driver = cluster.driver(name);
        driver.app.labels = Map.of("team", team);
        return driver;
    }

    private FleetPage fleet(String search, String label) {
        return new FleetPage(cluster.fleet(), new FleetFilter(search, "", "", "", List.of(label)), "");
    }
}
