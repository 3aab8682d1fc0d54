package dev.sleet.cli;

import dev.sleet.admin.SchemaScript;
import dev.sleet.cli.command.AdvanceCommand;
import dev.sleet.cli.command.ConfigureCommand;
import dev.sleet.cli.command.DatabaseOptions;
import dev.sleet.cli.command.DecodeCommand;
import dev.sleet.cli.command.ExitCode;
import dev.sleet.cli.command.ImportLeafCommand;
import dev.sleet.cli.command.KeyCommand;
import dev.sleet.cli.command.MigrateCommand;
import dev.sleet.cli.command.NextCommand;
import dev.sleet.cli.command.StatusCommand;
import dev.sleet.cli.command.TuneCommand;
import dev.sleet.cli.demo.DemoCommand;
import dev.sleet.cli.input.LayoutNames;
import dev.sleet.cli.input.Quantities;
import dev.sleet.cli.output.Terminal;
import dev.sleet.cli.serve.ServeCommand;
import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.IdLayout;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: it lists the commands, and turns each failure into one line and an exit code. */
@Command(
        name = "sleet",
        description = "Migrate, tune and operate Sleet's ID generators.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done.",
            "1:The command ran, and found a problem.",
            "2:An argument or a line of input is wrong.",
            "3:The login, the tables or a key need a change.",
            "4:The database did not answer. A retry may help.",
            "5:Something else failed."
        },
        footer = {"%nExample:", "  sleet demo"})
public final class Sleet {
    private static final Pattern PASSWORD = Pattern.compile("(?i)^--?pass|^--pwd|^-p|password\\d?=|//[^/:@]*:[^/]*@");

    @Mixin
    private final DatabaseOptions database;

    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            description = "Show logs, and the stack trace of an error. SLEET_VERBOSE=true shows the logs.")
    private boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private final Terminal terminal;

    Sleet(Terminal terminal) {
        this.terminal = terminal;
        this.database = new DatabaseOptions(terminal);
    }

    /** Runs one command, and exits with its code. */
    public static void main(String[] args) {
        System.getProperties()
                .putIfAbsent(
                        "org.slf4j.simpleLogger.defaultLogLevel",
                        Arrays.asList(args).contains("--verbose")
                                        || Boolean.parseBoolean(System.getenv("SLEET_VERBOSE"))
                                ? "info"
                                : "off");
        if (Arrays.asList(args).contains("serve")) {
            ServeCommand.turnOnLog();
        }
        // PostgreSQL's driver would log a URL that it cannot read, with any password in it.
        LogManager.getLogManager().reset();
        Terminal terminal =
                new Terminal(System.in, new FileOutputStream(FileDescriptor.out), System.err, System.getenv());
        System.exit(new Sleet(terminal).run(args));
    }

    /** Runs one command, and returns its exit code. */
    int run(String... args) {
        // Checked before parsing, whose errors quote the arguments.
        if (Arrays.stream(args).anyMatch(arg -> PASSWORD.matcher(arg).find())) {
            terminal.note("A password is never an argument, as other users can read those. Set SLEET_PASSWORD.");
            return ExitCode.BAD_INPUT;
        }
        int code = commandLine().execute(args);
        try {
            terminal.flush();
            return code;
        } catch (UncheckedIOException e) {
            return code == ExitCode.OK ? report(e) : code;
        }
    }

    CommandLine commandLine() {
        CommandLine root = new CommandLine(this)
                .addSubcommand(new DemoCommand(terminal, database))
                .addSubcommand(new MigrateCommand(terminal, database))
                .addSubcommand(new KeyCommand(terminal, database))
                .addSubcommand(new NextCommand(terminal, database))
                .addSubcommand(new ServeCommand(terminal, database))
                .addSubcommand(new DecodeCommand(terminal, database))
                .addSubcommand(new StatusCommand(terminal, database))
                .addSubcommand(new TuneCommand(terminal, database))
                .addSubcommand(new AdvanceCommand(terminal, database))
                .addSubcommand(new ConfigureCommand(terminal, database))
                .addSubcommand(new ImportLeafCommand(terminal, database))
                .registerConverter(long.class, reading(Quantities::count))
                .registerConverter(Long.class, reading(Quantities::count))
                .registerConverter(Duration.class, reading(Quantities::duration))
                .registerConverter(Quantities.Rate.class, reading(Quantities::rate))
                .registerConverter(Quantities.Share.class, reading(Quantities::share))
                .registerConverter(IdLayout.class, reading(LayoutNames::parse))
                .registerConverter(SchemaScript.class, reading(MigrateCommand::dialectNamed))
                .setCaseInsensitiveEnumValuesAllowed(true);
        root.getCommandSpec()
                .version("sleet "
                        + Objects.requireNonNullElse(
                                Sleet.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        return root.setOut(new PrintWriter(terminal.out()))
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setParameterExceptionHandler((e, args) -> reportUsage(e))
                .setExecutionExceptionHandler((e, command, parsed) -> report(e));
    }

    /** picocli shows the message of its own exception as it is, and buries that of any other. */
    private static <T> ITypeConverter<T> reading(Function<String, T> reader) {
        return text -> {
            try {
                return reader.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private int reportUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        terminal.note(String.valueOf(e.getMessage()));
        if (!(e instanceof UnmatchedArgumentException)
                && !command.getSubcommands().isEmpty()) {
            command.usage(terminal.err());
        } else {
            UnmatchedArgumentException.printSuggestions(e, terminal.err());
            terminal.err().println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        }
        return ExitCode.BAD_INPUT;
    }

    private int report(Exception thrown) {
        Throwable e =
                thrown.getCause() instanceof IOException cause && !(thrown instanceof IdException) ? cause : thrown;
        String message = String.valueOf(e.getMessage());
        int code = ExitCode.UNEXPECTED;
        if (e instanceof ClosedException) {
            // Only a signal closes the database under a running command, and the signal sets the exit code.
            return code;
        } else if (e instanceof IdException failure) {
            if (failure.reason().equals(Optional.of(IdException.Reason.SCHEMA_MISSING))) {
                message = failure.problem() + " Run `sleet migrate` on this database.";
            }
            code = ExitCode.of(failure);
        } else if (e instanceof IllegalArgumentException) {
            code = ExitCode.BAD_INPUT;
        } else if (e instanceof IOException && message.contains("Broken pipe")) {
            return ExitCode.BROKEN_PIPE;
        } else if (e instanceof IOException) {
            message = "Could not read or write (" + e + ").";
        } else {
            message = "This is a fault in Sleet (" + e + "). Run again with --verbose, and report it.";
        }
        terminal.note(message);
        if (verbose) {
            e.printStackTrace(terminal.err());
        }
        return code;
    }
}
