package dev.sleet.server.internal.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of tokens. They are found by a digest, so the time that a search takes tells nothing about a secret.
 *
 * <p>No message quotes the file, as any word in the wrong column could be a secret.
 */
public final class Tokens {
    public static final Tokens NONE = new Tokens(Map.of());

    /** What RFC 6750 allows in a bearer token, at a length that cannot be guessed by trying. */
    private static final Pattern SECRET = Pattern.compile("[\\w.~+/=-]{16,1024}");

    private static final String SECRET_RULE =
            "must be 16 to 1,024 ASCII letters, digits or _ . ~ + / = -. Make one with: openssl rand -hex 24";

    private static final Pattern NAME = Pattern.compile("[\\w.-]{1,40}");
    private static final Pattern RIGHT = Pattern.compile("ids|read|(key|number):([^*]+\\*?|\\*)");
    private static final Pattern COMMENT = Pattern.compile("(^|\\s)#.*");
    private static final Pattern SEPARATOR = Pattern.compile("[\\s\\p{Z}\\uFEFF,]+");

    private final Map<ByteBuffer, Token> byDigest;

    private Tokens(Map<ByteBuffer, Token> byDigest) {
        this.byDigest = byDigest;
    }

    /** Returns one token, named {@code default}, that has every right. */
    public static Tokens single(String secret) {
        if (!SECRET.matcher(secret).matches()) {
            throw new IllegalArgumentException("The token " + SECRET_RULE);
        }
        return new Tokens(Map.of(digest(secret), new Token("default", Set.of(Token.IDS, Token.READ, "*"))));
    }

    /** Reads lines of the form {@code NAME TOKEN RIGHT...}. A name may repeat, which is how a token is rotated. */
    public static Tokens parse(String text) {
        Map<ByteBuffer, Token> byDigest = new HashMap<>();
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            String spaced = SEPARATOR.matcher(line).replaceAll(" ");
            String content = COMMENT.matcher(spaced).replaceFirst("").strip();
            if (!content.isEmpty()) {
                List<String> words = List.of(content.split(" ", -1));
                Token token = tokenOf(words, number);
                check(
                        byDigest.put(digest(words.get(1)), token) == null,
                        number,
                        "its token is on an earlier line too.");
            }
        }
        if (byDigest.isEmpty()) {
            throw new IllegalArgumentException("It has no token. Write a line NAME TOKEN RIGHT...");
        }
        return new Tokens(byDigest);
    }

    public @Nullable Token find(String secret) {
        return byDigest.isEmpty() ? null : byDigest.get(digest(secret));
    }

    private static Token tokenOf(List<String> words, int line) {
        check(words.size() >= 3, line, "write NAME TOKEN RIGHT..., with at least one right.");
        check(NAME.matcher(words.get(0)).matches(), line, "the name must be 1 to 40 ASCII letters, digits or _ . -");
        check(SECRET.matcher(words.get(1)).matches(), line, "the token " + SECRET_RULE);
        Set<String> rights = words.stream()
                .skip(2)
                .map(right -> right.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        check(
                rights.stream().allMatch(RIGHT.asMatchPredicate()),
                line,
                "each right must be ids, read, key:NAME or number:NAME, where NAME may end in *.");
        return new Token(words.get(0), rights);
    }

    private static void check(boolean condition, int line, String message) {
        if (!condition) {
            throw new IllegalArgumentException("Line " + line + ": " + message);
        }
    }

    private static ByteBuffer digest(String secret) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
