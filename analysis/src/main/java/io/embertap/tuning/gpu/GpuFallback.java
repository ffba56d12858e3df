package io.embertap.tuning.gpu;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.Map;
import java.util.TreeMap;

/** Names the operators that stayed on the CPU in plans that otherwise ran on a GPU. */
public final class GpuFallback implements TuningRule {
    @Override
    public void judge(TunedRun run, Advice advice) {
        Map<String, Long> operators = new TreeMap<>(run.queries.cpuFallbacks);
        if (!operators.isEmpty()) {
            advice.report(
                    FindingType.GPU_FALLBACK,
                    "These operators ran on the CPU, so rows were copied to or from the GPU: "
                            + String.join(", ", operators.keySet()) + ".",
                    new Evidence().with("queriesByOperator", operators),
                    "The driver's log gives the reason for each, on lines marked '!'. Replace UDFs, RDDs and typed Dataset"
                            + " operations with SQL functions.");
        }
    }
}
