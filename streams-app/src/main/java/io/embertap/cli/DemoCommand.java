package io.embertap.cli;

import io.embertap.cli.demo.Demo;
import io.embertap.cli.demo.Project;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Runs the service, and real Spark jobs that stall, go wrong and run badly.")
final class DemoCommand implements Callable<Integer> {
    @Option(names = "--exit", description = "End after the last job; fail if an expected finding did not come.")
    private boolean exit;

    @Override
    public Integer call() throws IOException, InterruptedException {
        return Demo.run(Project.located(), exit) ? 0 : 1;
    }
}
