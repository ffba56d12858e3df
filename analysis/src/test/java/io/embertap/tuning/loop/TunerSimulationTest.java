package io.embertap.tuning.loop;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.tuning.loop.ModelWorkload.HEAP;
import static io.embertap.tuning.loop.ModelWorkload.PARTITIONS;
import static io.embertap.tuning.loop.ModelWorkload.advice;
import static io.embertap.tuning.loop.ModelWorkload.heapOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.Recommendation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A thousand noisy workloads over sixty nights, under rules that are often wrong and that contradict themselves. */
class TunerSimulationTest {
    private static final int WORKLOADS = 1000;
    private static final int NIGHTS = 60;

    @Test
    void nothingOscillatesAndNoBoundIsPassed() {
        double[] ratios = IntStream.range(0, WORKLOADS)
                .mapToDouble(TunerSimulationTest::simulate)
                .sorted()
                .toArray();

        long worse = DoubleStream.of(ratios).filter(ratio -> ratio > 1.05).count();
        System.out.println(
                "median " + ratios[WORKLOADS / 2] + ", worst " + ratios[WORKLOADS - 1] + ", over 5% worse " + worse);
        assertThat(ratios[WORKLOADS / 2]).isLessThan(0.95);
        assertThat(worse).isLessThanOrEqualTo(WORKLOADS / 100);
    }

    /** Returns its time under the settings that it ends with, against its time under its own, both without noise. */
    private static double simulate(int seed) {
        Random random = new Random(seed * 7919L);
        ModelWorkload job = new ModelWorkload();
        long ownHeap = GIB << random.nextInt(6);
        double best = 200 * Math.exp(2 * random.nextGaussian());
        double noise = 0.02 + 0.13 * random.nextDouble();
        double size = 0.3 * random.nextDouble();
        ToDoubleFunction<Map<String, String>> seconds =
                settings -> 100 + 15 * Math.pow(Math.log(Double.parseDouble(settings.get(PARTITIONS)) / best), 2);
        job.own.put(HEAP, Sizes.format(ownHeap));
        job.heapNeeded = (long) (ownHeap * Math.exp(-2 + 1.2 * random.nextGaussian()));
        job.seconds = settings -> seconds.applyAsDouble(settings) * Math.exp(noise * random.nextGaussian());
        job.rules = settings -> {
            List<Recommendation> advice = new ArrayList<>();
            long guess = random.nextInt(20) == 0 ? 9_000_000 : Math.round(best * Math.exp(random.nextGaussian())) + 1;
            advice.add(advice("too_few_tasks", PARTITIONS, guess));
            advice.add(
                    random.nextInt(9) == 0
                            ? advice("garbage_collection", HEAP, "900g")
                            : advice("unused_heap", HEAP, "512m"));
            Collections.shuffle(advice, random);
            return advice;
        };
        Map<String, List<Double>> values = Map.of(HEAP, new ArrayList<>(), PARTITIONS, new ArrayList<>());
        int tenfoldNight = 10 + random.nextInt(NIGHTS);
        Map<String, String> settings = job.own;
        for (int night = 0; night < NIGHTS; night++) {
            job.input = night == tenfoldNight ? 10 * Math.min(1, job.input) : Math.exp(size * random.nextGaussian());
            Map<String, String> next = job.next();
            settings = job.history.with(next);
            settings.putAll(night == 0 ? job.own : Map.of());
            assertThat(heapOf(settings))
                    .as("seed %d", seed)
                    .isBetween(Math.max(GIB, ownHeap / 4), Math.min(32 * GIB, 4 * ownHeap));
            assertThat(Integer.parseInt(settings.get(PARTITIONS)))
                    .as("seed %d", seed)
                    .isBetween(2, 20_000);
            if (night == tenfoldNight && job.heapNeeded * job.input <= ownHeap) {
                assertThat((double) heapOf(settings))
                        .as("seed %d, on its tenfold night", seed)
                        .isGreaterThanOrEqualTo(job.heapNeeded * job.input);
            }
            for (Knob knob : List.of(Knob.EXECUTOR_HEAP, Knob.PARTITIONS)) {
                values.get(knob.property).add(knob.in(settings));
            }
            FailureCause trouble = random.nextInt(30) > 0
                    ? null
                    : random.nextBoolean() ? FailureCause.NODE_LOST : FailureCause.USER_CODE;
            job.run(next, trouble);
        }
        values.forEach((property, nights) -> assertNoMoveRepeats(nights, "seed " + seed + ", " + property));
        return seconds.applyAsDouble(job.history.with(job.history.kept())) / seconds.applyAsDouble(job.own);
    }

    /** To oscillate is to make a move that was made before. Only a failure may bring back a size, as its cure. */
    private static void assertNoMoveRepeats(List<Double> nights, String what) {
        List<List<Double>> moves = IntStream.range(1, nights.size())
                .mapToObj(night -> nights.subList(night - 1, night + 1))
                .filter(move -> !move.get(0).equals(move.get(1)))
                .toList();
        long turns = IntStream.range(1, moves.size())
                .filter(at -> (moves.get(at).get(1) > moves.get(at).get(0))
                        != (moves.get(at - 1).get(1) > moves.get(at - 1).get(0)))
                .count();
        assertThat(moves.stream()
                        .filter(move -> what.endsWith(PARTITIONS)
                                || (move.get(1) < move.get(0) && nights.get(0) > move.get(1))))
                .as("%s: %s", what, moves)
                .doesNotHaveDuplicates();
        assertThat(turns).as("%s: %s", what, moves).isLessThanOrEqualTo(4);
    }
}
