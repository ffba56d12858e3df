package io.embertap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.config.SettingException;
import io.embertap.launch.Gate;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = {
            "Waits for a run's verdicts.",
            "Exits with 3 if it failed, was killed, has a critical wrong result or broke a budget, and with 1 if that cannot be known."
        })
final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "RUN", description = "A run id, or an app id for its latest run.")
    private String run = "";

    @Mixin
    private GateOptions gate = new GateOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (run.isBlank()) {
            throw new SettingException("RUN is empty");
        }
        Gate.Answer answer = gate.answer(gate.service(), run.strip(), false);
        answer.lines().forEach(line -> System.out.writeBytes((line + "\n").getBytes(UTF_8)));
        System.out.flush();
        return answer.exitCode();
    }
}
