package io.embertap.tuning.shape;

import static io.embertap.driver.config.Sizes.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.profile.Machine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinesTest {
    @ParameterizedTest
    @CsvSource({
        "c2d-highcpu-16, 16, 32",
        "c3-highcpu-22, 22, 44",
        "c3d-highcpu-8, 8, 16",
        "c4-highcpu-8, 8, 16",
        "n4-highcpu-8, 8, 16",
        "n2-highcpu-8, 8, 8",
        "c4-standard-8, 8, 30",
        "Standard_E64s_v3, 64, 432",
        "Standard_E96ds_v5, 96, 672",
        "Standard_E32s_v3, 32, 256",
        "Standard_D11_v2, 2, 14",
        "Standard_DS3_v2, 4, 14",
        "c5n.4xlarge, 16, 42",
        "i4i.2xlarge, 8, 64",
        "r4.2xlarge, 8, 61"
    })
    void aTypeHasItsMakersSize(String type, int cores, long gibibytes) {
        assertThat(Machines.named(type).orElseThrow())
                .extracting(Machine::cores, Machine::memoryBytes)
                .containsExactly(cores, gibibytes * GIB);
    }

    @Test
    void aTypeThatFollowsNoRuleIsNotGuessed() {
        assertThat(Machines.named("m2.xlarge")).isEmpty();
    }
}
