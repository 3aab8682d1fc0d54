package dev.sleet.cli.serve;

import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Fills the options that the command line left out from variables: {@code --warm-keys} from {@code SLEET_WARM_KEYS}.
 *
 * <p>It parses them as further arguments. As picocli's defaults, they would turn a flag that is also given into its
 * opposite, and an error would not name the variable.
 */
final class OptionVariables {
    /** Kubernetes sets SLEET_PORT=tcp://10.0.0.1:8080 in every pod, if there is a service named sleet. */
    private static final Pattern SERVICE_LINK = Pattern.compile("(tcp|udp|sctp)://.*");

    /** A line end, or a semicolon before the next {@code NAME=}. */
    private static final Pattern BETWEEN_REPEATS = Pattern.compile("\\s*\\R\\s*|;\\s*(?=[\\w.:/-]+\\s*=)");

    private OptionVariables() {}

    static void applyTo(CommandSpec command, Variables variables) {
        CommandLine root = command.root().commandLine();
        List<String> arguments = new ArrayList<>(root.getParseResult().originalArgs());
        arguments.remove("--");
        List<OptionSpec> given = command.commandLine().getParseResult().matchedOptions();
        for (OptionSpec option : command.options()) {
            String name = "SLEET_"
                    + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
            // The options that all commands share read their own variables.
            if (!option.inherited()
                    && !given.contains(option)
                    && arguments.addAll(argumentsFor(option, name, variables))) {
                try {
                    root.parseArgs(arguments.toArray(String[]::new));
                } catch (ParameterException e) {
                    throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static List<String> argumentsFor(OptionSpec option, String name, Variables variables) {
        if (option.typeInfo().isBoolean()) {
            return variables.isOn(name) ? List.of(option.longestName()) : List.of();
        }
        return variables.get(name).map(InputText::trim).stream()
                .filter(SERVICE_LINK.asMatchPredicate().negate())
                .flatMap(BETWEEN_REPEATS::splitAsStream)
                .map(value -> option.longestName() + "=" + value)
                .toList();
    }
}
