package io.embertap.listener;

import io.embertap.driver.config.Logins;
import io.embertap.driver.doctor.DoctorCommand;
import io.embertap.driver.doctor.ListenerJar;
import java.io.File;
import java.net.URISyntaxException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ScopeType;

/** What the jar does by itself, on a node that has no other part of Embertap. It needs no class of Spark's. */
@Command(
        name = "java -jar embertap-listener.jar",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = JarMain.Version.class,
        subcommands = DoctorCommand.class)
public final class JarMain {
    private JarMain() {}

    public static void main(String[] arguments) {
        try {
            System.exit(new CommandLine(new JarMain()).setExpandAtFiles(false).execute(arguments));
        } catch (NoClassDefFoundError missing) {
            System.err.println("embertap: " + missing + ". " + Logins.PLUGIN_ADVICE + ".");
            System.exit(ExitCode.SOFTWARE);
        }
    }

    @Command(name = "verify", description = "Checks that this jar is whole, and that this Java can run it.")
    int verify() throws URISyntaxException {
        File jar = new File(JarMain.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        String fault = ListenerJar.faultOf(jar);
        if (fault != null) {
            System.err.println("embertap: cannot use " + jar + ": " + fault);
            return ExitCode.SOFTWARE;
        }
        System.out.println(jar + " is whole");
        return ExitCode.OK;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"embertap " + JarMain.class.getPackage().getImplementationVersion()};
        }
    }
}
