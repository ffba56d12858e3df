package io.embertap.cli;

import io.embertap.install.CanarySubmission;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "canary",
        description = "Prints the submission of a job that tests a cluster's shuffle, and tries the checks there.")
final class CanaryCommand implements Runnable {
    @Mixin
    private SetupOptions setup = new SetupOptions();

    @Override
    public void run() {
        setup.addChecks(CanarySubmission.settingsOn(setup.platform()));
        CanarySubmission submission =
                new CanarySubmission(setup.recipe(setup.platform().isDatabricks()));
        setup.print(submission.text(), submission.notes());
    }
}
