package io.embertap.listener.canary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.embertap.driver.config.Part;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetupTest {
    private static final String FORCE = "spark.embertap.checks.force";

    @ParameterizedTest
    @CsvSource({
        "local[2], 3.5.1, true",
        "yarn, 4.0.0, true",
        "yarn, 3.5.1, false",
        "'local-cluster[2,1,1024]', 3.5.1, false"
    })
    void theManagerIsAddedOnlyWhereExecutorsWillFindIt(String master, String version, boolean added) {
        Setup setup = new Setup(Map.of("spark.master", master), version, false, true);

        assertThat(setup.added.containsKey(Part.SHUFFLE_MANAGER.key)).isEqualTo(added);
        assertThat(setup.obstacleTo(Check.SHUFFLE) == null).isEqualTo(added);
    }

    @ParameterizedTest
    @CsvSource({
        "spark.shuffle.manager, their.Manager, Another plugin",
        "spark.plugins, com.nvidia.spark.SQLPlugin, RAPIDS",
        "spark.shuffle.useOldFetchProtocol, true, shuffle service"
    })
    void aShuffleThatIsNotSparksOwnIsLeftAlone(String key, String value, String reason) {
        Setup setup = new Setup(Map.of(key, value, Part.EXTENSIONS.key, "their.Extensions"), "4.1.0", false, true);

        assertThat(setup.added)
                .containsOnly(
                        entry(Part.EXTENSIONS.key, Part.EXTENSIONS.className + ",their.Extensions"),
                        entry(FORCE, "true"));
        assertThat(setup.obstacleTo(Check.SHUFFLE)).contains(reason);
        assertThat(setup.obstacleTo(Check.SEAL)).isNull();
    }

    @Test
    void aVendorsBuildIsForcedAndItsOwnerIsToldSoEvenIfTheSubmissionDidIt() {
        assertThat(new Setup(Map.of(), "3.5.5-amzn-0", false, true).added).containsEntry(FORCE, "true");

        Setup forced = new Setup(Map.of(FORCE, "true"), "3.5.5-amzn-0", false, true);
        assertThat(forced.testedBuild).isFalse();
        assertThat(forced.settingsFor(Set.of(Check.RESULT))).containsEntry(FORCE, "true");
        assertThat(forced.settingsFor(Set.of())).isEmpty();
    }

    @Test
    void underAnUnknownEngineOnlyTheSealNeedsForcing() {
        Setup setup = new Setup(Map.of(), "4.0.0", false, true);
        setup.knownEngine = false;

        assertThat(setup.settingsFor(Set.of(Check.RESULT, Check.SEAL))).containsEntry(FORCE, "true");
        assertThat(setup.settingsFor(Set.of(Check.RESULT))).doesNotContainKey(FORCE);
    }

    @Test
    void theFirstSparkOfItsLineHasNoSealToTry() {
        assertThat(new Setup(Map.of(), "3.5.0", false, true).obstacleTo(Check.SEAL))
                .contains("3.5.1");
    }

    @Test
    void nothingIsAddedToARunningSparkOrAgainstTheOwnersWish() {
        Setup hosted = new Setup(Map.of(Part.EXTENSIONS.key, Part.EXTENSIONS.className), "4.0.0-vendor", true, true);
        Setup disabled = new Setup(Map.of("spark.embertap.enabled", "false"), "4.0.0", false, true);

        assertThat(hosted.added).isEmpty();
        assertThat(hosted.obstacleTo(Check.RESULT)).contains(FORCE);
        assertThat(disabled.added).isEmpty();
        assertThat(disabled.obstacleTo(Check.RESULT)).contains("enabled is false");
        assertThat(new Setup(Map.of(), "4.0.0", false, false).added).isEmpty();
    }

    @Test
    void theSealIsAdvisedInTheShuffleChecksPlaceAndBringsNoFailedCheckWithIt() {
        Setup setup = new Setup(Map.of(), "4.0.0", false, true);

        assertThat(setup.settingsFor(Set.of(Check.values())))
                .containsOnlyKeys(Part.EXTENSIONS.key, Part.SHUFFLE_MANAGER.key);
        assertThat(setup.settingsFor(Set.of(Check.SEAL)))
                .containsOnly(
                        entry(Part.EXTENSIONS.key, Part.EXTENSIONS.className),
                        entry("spark.embertap.seal.enabled", "true"),
                        entry("spark.embertap.results.enabled", "false"));
    }
}
