package io.embertap.tuning.loop;

import io.embertap.finding.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * How some runs differ from others, per byte of input.
 *
 * @param log of the ratio, so that a gain and a loss of one size cancel
 * @param error the standard error of that
 */
record Difference(double log, double error, int runs) {
    /** A change of less than this is no loss, and no reason to keep a setting. */
    private static final double SLIGHT = Math.log(1.03);

    /** Empty if none of the later runs has an earlier one of like input. The noise is one run's, as a standard deviation. */
    static Optional<Difference> of(
            List<Sample> after, List<Sample> before, ToDoubleFunction<Sample> figure, double noise) {
        double sum = 0;
        int runs = 0;
        int fewest = Integer.MAX_VALUE;
        for (Sample run : after) {
            double[] logs = before.stream()
                    .filter(run::isLike)
                    .mapToDouble(other -> Math.log((figure.applyAsDouble(run) + 1) / (figure.applyAsDouble(other) + 1))
                            - run.growthOver(other))
                    .sorted()
                    .toArray();
            if (logs.length > 0) {
                sum += (logs[logs.length / 2] + logs[(logs.length - 1) / 2]) / 2;
                runs++;
                fewest = Math.min(fewest, logs.length);
            }
        }
        return runs == 0
                ? Optional.empty()
                : Optional.of(new Difference(sum / runs, noise * Math.sqrt(1.0 / runs + 1.0 / fewest), runs));
    }

    boolean isLoss(double errors) {
        return log > Math.max(SLIGHT, errors * error);
    }

    boolean isGain(double errors) {
        return -log > Math.max(SLIGHT, errors * error);
    }

    String inWords(String figure) {
        long percent = Math.round(100 * Math.expm1(log));
        return "Over " + Words.count(runs, "run") + ", its " + figure + " per byte "
                + (percent == 0
                        ? "stayed as it was."
                        : (percent > 0 ? "rose" : "fell") + " by " + Math.abs(percent) + "%.");
    }
}
