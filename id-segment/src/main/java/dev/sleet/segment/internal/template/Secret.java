package dev.sleet.segment.internal.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.function.LongUnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret behind scrambled numbers. Each counter's row gets an AES-256 key of its own, which is the HMAC-SHA256 of
 * the row's name under the secret. Issued numbers and stored fingerprints depend on this, so it must never change.
 */
public final class Secret {
    private static final int MIN_LENGTH = 16;
    private static final int MAX_LENGTH = 1_024;
    private static final int FINGERPRINT_BYTES = 8;
    private static final String HMAC = "HmacSHA256";

    private final byte[] bytes;

    /** Surrounding space is not part of the secret, since a file or a shell easily adds some. */
    public Secret(String text) {
        String secret = UserText.trim(Require.present("secret", text));
        Require.that(
                secret.length() >= MIN_LENGTH && secret.length() <= MAX_LENGTH,
                "secret must have %s to %s characters. Make one with: openssl rand -hex 16",
                MIN_LENGTH,
                MAX_LENGTH);
        this.bytes = secret.getBytes(UTF_8);
    }

    /** Returns what tells this secret from others. It gives away no row's key, as the name of every row holds a '#'. */
    public String fingerprint() {
        return HexFormat.of().formatHex(derive("fingerprint"), 0, FINGERPRINT_BYTES);
    }

    /**
     * Returns the row's own permutation of the values that have {@code width} digits or fewer.
     *
     * @throws SetupException if Bouncy Castle is missing
     */
    public LongUnaryOperator permutationOf(String row, int width) {
        try {
            return new Scrambler(derive(row), width);
        } catch (NoClassDefFoundError e) {
            throw new SetupException(
                    "{scrambled} needs Bouncy Castle's cipher. Add the dependency org.bouncycastle:bcprov-jdk18on.", e);
        }
    }

    private byte[] derive(String label) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(bytes, HMAC));
            return mac.doFinal(label.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new SetupException("{scrambled} needs " + HMAC + ", which this JVM refuses.", e);
        }
    }
}
