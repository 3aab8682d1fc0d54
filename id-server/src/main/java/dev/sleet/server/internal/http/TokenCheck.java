package dev.sleet.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Lets a request pass only with the token. Programs send it as a bearer token. A browser cannot, so it asks its user, and
 * sends the token as the password of Basic authentication.
 */
final class TokenCheck implements Handler<RoutingContext> {
    private final byte[] token;

    TokenCheck(String token) {
        this.token = token.getBytes(UTF_8);
    }

    @Override
    public void handle(RoutingContext context) {
        String offered = offeredIn(context.request().getHeader(HttpHeaders.AUTHORIZATION));
        // The time that isEqual takes depends only on the length of its first argument.
        if (offered != null && MessageDigest.isEqual(offered.getBytes(UTF_8), token)) {
            context.next();
            return;
        }
        context.response().headers().add("WWW-Authenticate", "Bearer realm=\"Sleet\"");
        context.fail(new Problem(
                401,
                (offered == null ? "This server needs its token." : "The token is wrong.")
                        + " Send \"Authorization: Bearer TOKEN\"."));
    }

    private static @Nullable String offeredIn(@Nullable String authorization) {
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
