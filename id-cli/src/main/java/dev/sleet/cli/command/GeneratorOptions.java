package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.Namespace;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.LayoutNames;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a generator of snowflake IDs. */
public final class GeneratorOptions {
    /** The namespace that the demo leaves behind, which is no service's. */
    public static final String DEMO_NAMESPACE = "sleet-demo";

    static final String DEFAULT_NAMESPACE = "default";

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}) *- *(\\d{1,9})");

    @Option(names = "--namespace", paramLabel = "NAME", description = "The space of the IDs. Default: default.")
    private @Nullable String namespace;

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description = "The layout for a new namespace, which keeps it for ever: " + LayoutNames.CHOICES + ".")
    private @Nullable IdLayout layout;

    @Option(
            names = "--worker-ids",
            paramLabel = "FIRST-LAST",
            description = "The worker IDs to lease from, as in 512-991. Default: all below the lane.")
    private @Nullable String workerIds;

    /** Returns whether none of these options was given. */
    public boolean isEmpty() {
        return namespace == null && layout == null && workerIds == null;
    }

    /** Returns a builder with the namespace, its stored layout and the worker IDs. It notes a new namespace. */
    public HybridIdGenerator.Builder builderOn(IdDatabase database, Terminal terminal) {
        String name = Objects.requireNonNullElse(namespace, DEFAULT_NAMESPACE);
        HybridIdGenerator.Builder builder = HybridIdGenerator.builder(database).namespace(name);
        if (workerIds != null) {
            Matcher range = RANGE.matcher(InputText.trim(workerIds));
            InputText.require(
                    range.matches(),
                    "--worker-ids=" + InputText.quote(workerIds) + " must be FIRST-LAST, as in 512-991.");
            builder.workerIds(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)));
        }
        return builder.layout(
                layoutOf(IdAdmin.of(database), InputText.trim(name).toLowerCase(Locale.ROOT), terminal));
    }

    private IdLayout layoutOf(IdAdmin admin, String name, Terminal terminal) {
        Optional<Namespace> stored = admin.namespace(name);
        if (stored.isPresent()) {
            LayoutNames.checkAgrees(name, stored.get().layout(), layout);
            return stored.get().layout();
        }
        if (layout == null) {
            refuseSecondNamespace(admin, name);
        }
        IdLayout chosen = Objects.requireNonNullElse(layout, IdLayout.DEFAULT);
        terminal.note("Creating the namespace " + name + ", with the layout " + Figures.layout(chosen) + ".");
        return chosen;
    }

    /** A typo or a forgotten option must not start a second namespace, whose IDs could repeat those of the first. */
    private static void refuseSecondNamespace(IdAdmin admin, String name) {
        List<String> others = admin.namespaces().stream()
                .map(Namespace::name)
                .filter(other -> !other.equals(DEMO_NAMESPACE) && !other.equals(name))
                .toList();
        if (!others.isEmpty() || !name.equals(DEFAULT_NAMESPACE)) {
            throw new SetupException("The database has no namespace " + name + "."
                    + (others.isEmpty() ? "" : " It has: " + String.join(", ", others) + ".")
                    + " Name your service's with --namespace, or pass --layout to create this one.");
        }
    }
}
