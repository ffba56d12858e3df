package io.embertap.benchmarks;

final class Launches {
    private Launches() {}

    /** Unlike the examples' short jobs, a measured one needs the optimising compiler and room. */
    static ProcessBuilder atFullSpeed(ProcessBuilder spark) {
        spark.command().removeIf(option -> option.startsWith("-XX:TieredStopAtLevel"));
        spark.command().replaceAll(option -> option.startsWith("-Xmx") ? "-Xmx4g" : option);
        return spark;
    }
}
