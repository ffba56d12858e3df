package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The costs of a range of days.
 *
 * @param costs the costliest first
 * @param omitted how many more lines there are. The total includes them
 * @param tuningSavedCoreHours what tuned runs held less than they would have under their owners' settings
 * @param savings what each workload wastes in each way, the most first
 */
public record Costs(
        List<CostLine> costs,
        int omitted,
        CostLine total,
        List<CostLine> days,
        List<Saving> savings,
        @Nullable Double tuningSavedCoreHours,
        @Nullable String currency) {
    /** A way of wasting. */
    public enum Waste {
        IDLE("Hold fewer executors, or let dynamic allocation release them. Its runs' advice has the settings."),
        FAILED("Fix what its runs fail of, or let them fail sooner. Each one's page names the cause."),
        RETRIED(
                "Fix what makes its tasks fail or its executors die. Its runs' pages list the failures that a retry cured.");

        public final String remedy;

        Waste(String remedy) {
            this.remedy = remedy;
        }

        public Hours in(CostLine line) {
            return switch (this) {
                case IDLE -> line.idle();
                case FAILED -> line.failed();
                case RETRIED -> line.retried();
            };
        }
    }

    /** The most that fixing one workload's waste would have saved. */
    public record Saving(
            String workload,
            String cluster,
            String scope,
            String workloadId,
            Waste waste,
            @JsonUnwrapped Hours hours,
            String remedy) {}
}
