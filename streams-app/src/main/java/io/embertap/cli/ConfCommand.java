package io.embertap.cli;

import io.embertap.config.SettingException;
import io.embertap.driver.app.Platform;
import io.embertap.install.Formats;
import io.embertap.install.Recipe;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "conf", description = "Prints the set-up for a platform, ready to paste. Where it goes is on stderr.")
final class ConfCommand implements Runnable {
    @Mixin
    private SetupOptions setup = new SetupOptions();

    @Option(
            names = "--install-script",
            description = "Prints a script that installs Embertap for every job: on onprem, emr and dataproc.")
    private boolean script;

    @Override
    public void run() {
        Platform platform = setup.platform();
        if (script && platform.nodes != Platform.Nodes.MACHINES) {
            throw new SettingException(platform.id() + " has no machines to run --install-script on");
        }
        Recipe recipe = setup.recipe(script || platform.isDatabricks());
        setup.print(Formats.of(recipe), recipe.notes);
    }

    static Platform platform(String name) {
        return Platform.named(name)
                .orElseThrow(() -> new SettingException("--platform must be one of " + Platform.ids()));
    }
}
