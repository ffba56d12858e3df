package io.embertap.cli;

import io.embertap.api.Json;
import io.embertap.config.SettingException;
import io.embertap.launch.Tuning;
import io.embertap.page.SafeText;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tuning",
        description = {
            "Prints the settings for a workload's next run, to go after the job's own.",
            "If there are none, or the service is away, it prints none and still exits with 0."
        })
final class TuningCommand implements Callable<Integer> {
    enum Format {
        ARGS,
        PROPERTIES,
        JSON
    }

    @Parameters(paramLabel = "WORKLOAD", description = "Its name, or its id.")
    private String workload = "";

    @Mixin
    private ServiceOption service = new ServiceOption();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "args for spark-submit (the default), properties or json.")
    private Format format = Format.ARGS;

    @Option(names = "--kept", description = "Leaves out what no run has proven yet, as for a last retry.")
    private boolean kept;

    @Override
    public Integer call() throws InterruptedException {
        if (workload.isBlank()) {
            throw new SettingException("WORKLOAD is empty");
        }
        Tuning tuning = Tuning.of(service.client(), workload.strip(), kept);
        Map<String, String> settings = tuning.withRecord();
        switch (format) {
            case ARGS -> settings.forEach((key, value) -> System.out.println("--conf " + key + "=" + value));
            case PROPERTIES -> settings.forEach((key, value) -> System.out.println(key + " " + value));
            case JSON -> System.out.println(Json.object(settings));
        }
        System.err.println("embertap: " + SafeText.line(tuning.note()));
        return 0;
    }
}
