package dev.sleet.cli.serve;

import dev.sleet.cli.command.DatabaseOptions;
import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.Quantities;
import dev.sleet.cli.input.Variables;
import dev.sleet.server.IdServer;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a server listens, and whom it lets in. */
final class ListenOptions {
    @Option(names = "--port", paramLabel = "PORT", description = "The port, or 0 for any free one. Default: 8080.")
    private int port = 8080;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Any other needs a token or --no-token. Default: 127.0.0.1.")
    private String bind = "127.0.0.1";

    @Option(
            names = "--tokens-file",
            paramLabel = "FILE",
            description = "Lines of NAME TOKEN RIGHT..., up to 1 MB. A right is ids, read, key:NAME or number:NAME, and"
                    + " NAME may end in *. A token is 16 to 1,024 characters. The file is read again when it changes.")
    private @Nullable Path tokensFile;

    @Option(names = "--no-token", description = "Let in every program that can reach the address, as Leaf does.")
    private boolean noToken;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Serve HTTPS with this certificate chain, in PEM. It is read again when it changes.")
    private @Nullable Path tlsCertificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its RSA or EC key, in PEM with no passphrase.")
    private @Nullable Path tlsKey;

    @Option(
            names = "--idle-timeout",
            paramLabel = "TIME",
            description = "How long a connection may go without a request. Keep it above your load balancer's."
                    + " Default: 620s.")
    private @Nullable Duration idleTimeout;

    @Option(
            names = "--drain",
            paramLabel = "TIME",
            description = "How long to serve on after SIGTERM, while unready: 0s to 5m. Default: 2s.")
    private String drain = "2s";

    /** Returns a builder with these options. It binds nothing. */
    IdServer.Builder builder(Variables variables, DatabaseOptions database) {
        InetAddress address = address();
        Optional<String> token = variables.secret("SLEET_TOKEN").map(InputText::trim);
        boolean hasTokens = token.isPresent() || tokensFile != null;
        InputText.require(!hasTokens || !noToken, "A token and --no-token are both given. Leave one of them out.");
        if (!address.isLoopbackAddress()) {
            String reachable = "other hosts can reach " + address.getHostAddress();
            InputText.require(
                    hasTokens || noToken,
                    "A token is needed, as " + reachable + ". Set SLEET_TOKEN, or pass --no-token if your clients"
                            + " cannot send one.");
            database.requireNamed(reachable);
        }
        InputText.require((tlsCertificate == null) == (tlsKey == null), "--tls-cert and --tls-key go together.");

        IdServer.Builder builder = IdServer.builder().bind(address).port(port).drainTime(drainTime());
        token.ifPresent(builder::token);
        if (tokensFile != null) {
            database.requireNamed("--tokens-file is given");
            builder.tokensFile(tokensFile);
        }
        if (tlsCertificate != null && tlsKey != null) {
            builder.tls(tlsCertificate, tlsKey);
        }
        if (idleTimeout != null) {
            builder.idleTimeout(idleTimeout);
        }
        return noToken ? builder.withoutToken() : builder;
    }

    /** Unlike the other options' times, this one may be zero. */
    private Duration drainTime() {
        try {
            return InputText.trim(drain).matches("(?i)(PT)?0+([.,]0+)? ?\\p{Alpha}*")
                    ? Duration.ZERO
                    : Quantities.duration(drain);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--drain: " + e.getMessage(), e);
        }
    }

    private InetAddress address() {
        try {
            return InetAddress.getByName(InputText.trim(bind));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(
                    "--bind " + InputText.quote(bind) + " is not an address. Give one with no port, such as 0.0.0.0.",
                    e);
        }
    }
}
