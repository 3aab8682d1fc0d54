package dev.sleet.server.internal.http;

import dev.sleet.server.internal.credentials.Tokens;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens, and whom it lets in.
 *
 * @param token the one token that has every right, or {@link Tokens#NONE}
 * @param tlsFiles the certificate chain and its key, or nothing for plain HTTP
 */
public record ServerSettings(
        InetSocketAddress address, Tokens token, @Nullable Path tokensFile, List<Path> tlsFiles, Limits limits) {

    public boolean hasTokens() {
        return !token.equals(Tokens.NONE) || tokensFile != null;
    }
}
