package io.embertap.tuning;

import io.embertap.finding.RuleFaults;
import io.embertap.profile.Profile;
import io.embertap.protocol.Environment;
import io.embertap.tuning.gpu.GpuCompatibility;
import io.embertap.tuning.gpu.GpuConcurrency;
import io.embertap.tuning.gpu.GpuFallback;
import io.embertap.tuning.gpu.GpuHostMemory;
import io.embertap.tuning.gpu.GpuMemoryPressure;
import io.embertap.tuning.gpu.GpuReaders;
import io.embertap.tuning.gpu.GpuScheduling;
import io.embertap.tuning.gpu.GpuSetup;
import io.embertap.tuning.gpu.GpuShuffle;
import io.embertap.tuning.gpu.GpuTaskSize;
import io.embertap.tuning.gpu.IdleGpu;
import io.embertap.tuning.gpu.ThrottledGpu;
import io.embertap.tuning.memory.ContainerKilled;
import io.embertap.tuning.memory.DriverMemory;
import io.embertap.tuning.memory.GarbageCollection;
import io.embertap.tuning.memory.HeapExhausted;
import io.embertap.tuning.memory.MachineFit;
import io.embertap.tuning.memory.OffHeapExhausted;
import io.embertap.tuning.memory.UnusedHeap;
import io.embertap.tuning.query.ExplodingJoin;
import io.embertap.tuning.query.LongFilter;
import io.embertap.tuning.query.MissedBroadcast;
import io.embertap.tuning.query.OversizedBroadcast;
import io.embertap.tuning.query.RepeatedWork;
import io.embertap.tuning.query.SmallFiles;
import io.embertap.tuning.query.UnfilteredScan;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import io.embertap.tuning.tasks.HugeTasks;
import io.embertap.tuning.tasks.IdleCores;
import io.embertap.tuning.tasks.JavaSerializer;
import io.embertap.tuning.tasks.SkewedStage;
import io.embertap.tuning.tasks.Spill;
import io.embertap.tuning.tasks.Stragglers;
import io.embertap.tuning.tasks.TaskFailures;
import io.embertap.tuning.tasks.TinyTasks;
import io.embertap.tuning.tasks.TooFewTasks;
import java.util.List;
import java.util.Map;

/** Runs the tuning rules. */
public final class Advisor {
    /** By their public names, in order of precedence: each builds on the advice of those before it, and cannot undo it. */
    public static final List<Map.Entry<String, TuningRule>> RULES = List.of(
            Map.entry("machine_fit", new MachineFit()),
            Map.entry("heap_exhausted", new HeapExhausted()),
            Map.entry("off_heap_exhausted", new OffHeapExhausted()),
            Map.entry("container_killed", new ContainerKilled()),
            Map.entry("driver_memory", new DriverMemory()),
            Map.entry("gpu_memory_pressure", new GpuMemoryPressure()),
            Map.entry("oversized_broadcast", new OversizedBroadcast()),
            Map.entry("garbage_collection", new GarbageCollection()),
            Map.entry("missed_broadcast", new MissedBroadcast()),
            Map.entry("skew", new SkewedStage()),
            Map.entry("spill", new Spill()),
            Map.entry("huge_tasks", new HugeTasks()),
            Map.entry("too_few_tasks", new TooFewTasks()),
            Map.entry("tiny_tasks", new TinyTasks()),
            Map.entry("java_serializer", new JavaSerializer()),
            Map.entry("gpu_concurrency", new GpuConcurrency()),
            Map.entry("gpu_host_memory", new GpuHostMemory()),
            Map.entry("gpu_task_size", new GpuTaskSize()),
            Map.entry("gpu_shuffle", new GpuShuffle()),
            Map.entry("gpu_readers", new GpuReaders()),
            Map.entry("gpu_scheduling", new GpuScheduling()),
            Map.entry("gpu_compatibility", new GpuCompatibility()),
            Map.entry("unused_heap", new UnusedHeap()),
            Map.entry("idle_cores", new IdleCores()),
            Map.entry("stragglers", new Stragglers()),
            Map.entry("task_failures", new TaskFailures()),
            Map.entry("exploding_join", new ExplodingJoin()),
            Map.entry("small_files", new SmallFiles()),
            Map.entry("unfiltered_scan", new UnfilteredScan()),
            Map.entry("long_filter", new LongFilter()),
            Map.entry("repeated_work", new RepeatedWork()),
            Map.entry("gpu_fallback", new GpuFallback()),
            Map.entry("gpu_idle", new IdleGpu()),
            Map.entry("gpu_throttled", new ThrottledGpu()),
            Map.entry("gpu_setup", new GpuSetup()));

    private Advisor() {}

    /** Without the app's settings, any advice would be a guess. */
    public static StandingAdvice advise(Profile profile, long now, RuleFaults faults) {
        Environment environment = profile.environment();
        if (environment == null) {
            return StandingAdvice.NONE;
        }
        Advice advice = new Advice(new TunedRun(profile, environment));
        RULES.forEach(rule -> faults.guard(() -> advice.consult(rule.getKey(), rule.getValue())));
        return new StandingAdvice(advice.recommendations(), advice.verdicts(), now, now, now);
    }
}
