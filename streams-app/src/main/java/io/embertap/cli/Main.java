package io.embertap.cli;

import io.embertap.config.SettingException;
import io.embertap.startup.SetupException;
import java.io.PrintWriter;
import java.util.List;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/embertap}. */
@Command(
        name = "embertap",
        description = "A live monitor for Apache Spark.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class)
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            ServeCommand.class,
            RunCommand.class,
            CheckCommand.class,
            TuningCommand.class,
            DemoCommand.class,
            ProfileCommand.class,
            CompareCommand.class,
            ReplayCommand.class,
            McpCommand.class,
            ConfCommand.class,
            CanaryCommand.class,
            FullDoctorCommand.class,
            TopicsCommand.class);

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine(arguments)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, command.getErr()))
                .execute(arguments));
    }

    /** Has only the command that the arguments name, if they name one. Setting up all takes a tenth of a second. */
    public static CommandLine commandLine(String... arguments) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        CommandLine line = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }

    private static int report(Exception failure, PrintWriter err) {
        boolean explained = failure instanceof SetupException || failure instanceof SettingException;
        err.println("embertap: " + (explained ? failure.getMessage() : failure));
        // Not a constant, since starting the logger would take a quarter of a short command's time.
        LoggerFactory.getLogger(Main.class).debug("The failure in full", failure);
        return failure instanceof SettingException ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"embertap " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
