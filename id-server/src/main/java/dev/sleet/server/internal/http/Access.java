package dev.sleet.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.server.internal.credentials.Token;
import dev.sleet.server.internal.credentials.Tokens;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may use a route. A server with tokens goes by those alone. One without lets programs in, but not the web
 * pages that happen to be open in a browser which can reach it.
 */
final class Access {
    /** What a route asks for if any valid token will do. */
    static final String ANY_TOKEN = "";

    private static final Pattern LOOPBACK_NAME =
            Pattern.compile("(?i)127(\\.\\d{1,3}){1,3}|([\\w.-]+\\.)?localhost\\.?|\\[?(::|(0:){7})1]?");

    private final ServerSettings settings;
    private final Supplier<Tokens> tokensInFile;

    Access(ServerSettings settings, Supplier<Tokens> tokensInFile) {
        this.settings = settings;
        this.tokensInFile = tokensInFile;
    }

    /** Throws a {@link Problem} unless the caller has the right. */
    void require(RoutingContext context, String right) {
        if (!settings.hasTokens()) {
            refuseForeignHost(context.request());
            refuseForeignPage(context.request());
            return;
        }
        Token token = tokenOf(context);
        RequestMeters.of(context).setToken(token.name());
        if (!right.equals(ANY_TOKEN) && !token.allows(right)) {
            throw new Problem(
                    403,
                    "The token \"" + token.name() + "\" lacks the right \"" + right
                            + "\". Add that to its line in the server's tokens file.");
        }
    }

    /** A page can point its own name at 127.0.0.1, and then passes for the same origin. Only the name gives it away. */
    void refuseForeignHost(HttpServerRequest request) {
        if (settings.hasTokens() || !settings.address().getAddress().isLoopbackAddress()) {
            return;
        }
        HostAndPort authority = request.authority();
        if (authority != null && !LOOPBACK_NAME.matcher(authority.host()).matches()) {
            throw new Problem(
                    403,
                    "This server has no token, so it answers only to the Host localhost, 127.0.0.1 or [::1]."
                            + " Use one of those, or give the server a token.");
        }
    }

    /** Sec-Fetch-Site also covers images and links, which have no Origin. Browsers omit it on plain HTTP to other hosts. */
    private static void refuseForeignPage(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        boolean isOwn = site != null
                ? site.equals("same-origin") || site.equals("none")
                : origin == null
                        || origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
        if (!isOwn) {
            throw new Problem(
                    403,
                    "This server has no token, so it refuses requests from a web page of another origin."
                            + " Call it from your own server.");
        }
    }

    private Token tokenOf(RoutingContext context) {
        String secret = secretIn(context.request().getHeader(HttpHeaders.AUTHORIZATION));
        Token token = secret == null ? null : find(secret);
        if (token == null) {
            context.response().putHeader("WWW-Authenticate", "Bearer realm=\"Sleet\"");
            throw new Problem(
                    401,
                    (secret == null ? "This server needs a token." : "The token is wrong.")
                            + " Send \"Authorization: Bearer TOKEN\".");
        }
        return token;
    }

    /** The file comes first, so that a token which is in both has only the rights of its line. */
    private @Nullable Token find(String secret) {
        Token named = tokensInFile.get().find(secret);
        return named != null ? named : settings.token().find(secret);
    }

    /** Basic is for clients that can only be given a URL with a password in it. */
    private static @Nullable String secretIn(@Nullable String authorization) {
        int space = authorization == null ? -1 : authorization.indexOf(' ');
        if (authorization == null || space < 0) {
            return null;
        }
        String credentials = authorization.substring(space).strip();
        return switch (authorization.substring(0, space).toLowerCase(Locale.ROOT)) {
            case "bearer" -> credentials;
            case "basic" -> passwordIn(credentials);
            default -> null;
        };
    }

    private static @Nullable String passwordIn(String basicCredentials) {
        try {
            String userAndPassword = new String(Base64.getDecoder().decode(basicCredentials), UTF_8);
            return userAndPassword.substring(userAndPassword.indexOf(':') + 1).strip();
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }
}
