package dev.sleet.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The environment's variables. One that is blank counts as unset. */
public final class Variables {
    private static final int MOST_SECRET_BYTES = 8_192;

    /** What an editor or {@code echo} adds. Spaces stay, as a password may end in one. */
    private static final Pattern FILE_PADDING = Pattern.compile("^\\uFEFF|[\\r\\n]+\\z");

    private final Map<String, String> values;

    public Variables(Map<String, String> values) {
        this.values = values;
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isBlank());
    }

    /** Returns whether a variable that is true or false is true. */
    public boolean isOn(String name) {
        String value = InputText.trim(get(name).orElse("false")).toLowerCase(Locale.ROOT);
        InputText.require(value.matches("true|yes|on|1|false|no|off|0"), name + " must be true or false.");
        return value.matches("true|yes|on|1");
    }

    /** Returns a variable, or else the text of the file that the variable {@code NAME_FILE} names. */
    public Optional<String> secret(String name) {
        String fileVariable = name + "_FILE";
        Optional<String> file = get(fileVariable);
        if (file.isEmpty()) {
            return get(name);
        }
        InputText.require(get(name).isEmpty(), name + " and " + fileVariable + " are both set. Unset one of them.");
        try (InputStream in = Files.newInputStream(Path.of(InputText.trim(file.get())))) {
            byte[] bytes = in.readNBytes(MOST_SECRET_BYTES + 1);
            String secret = FILE_PADDING.matcher(new String(bytes, UTF_8)).replaceAll("");
            InputText.require(
                    !secret.isBlank() && bytes.length <= MOST_SECRET_BYTES,
                    "The file that " + fileVariable + " names is empty, or over 8 kB. Put only the secret in it.");
            return Optional.of(secret);
        } catch (IOException e) {
            // Neither the path nor the cause is shown, in case the variable was given the secret itself.
            throw new IllegalArgumentException("The file that " + fileVariable + " names cannot be read ("
                    + e.getClass().getSimpleName() + "). Check its path, and that this user may read it.");
        }
    }

    /** Returns the name of a variable that is meant for Sleet, and not for its tests, and holds a JDBC URL. */
    public Optional<String> nameOfAnyUrl() {
        return values.keySet().stream()
                .filter(name -> name.matches("(?i)\\s*sleet(?!_test_).*"))
                .filter(name -> get(name).orElse("").contains("jdbc:"))
                .findFirst();
    }
}
