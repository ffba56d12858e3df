package io.embertap.tuning.rule;

/** Turns a run into settings to change, or into a finding where only a change of code would help. */
public interface TuningRule {
    void judge(TunedRun run, Advice advice);
}
