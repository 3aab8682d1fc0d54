package dev.sleet.server.internal.credentials;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import javax.net.ssl.X509KeyManager;

/** Reads a TLS certificate and its key. */
public final class Certificates {
    private Certificates() {}

    /** Returns the pair if it can serve, and otherwise throws {@link IllegalArgumentException}. */
    public static PemKeyCertOptions parse(Vertx vertx, String chain, String key) {
        PemKeyCertOptions pem =
                new PemKeyCertOptions().setCertValue(Buffer.buffer(chain)).setKeyValue(Buffer.buffer(key));
        boolean belongTogether;
        try {
            X509KeyManager keys =
                    (X509KeyManager) pem.getKeyManagerFactory(vertx).getKeyManagers()[0];
            String alias = pem.loadKeyStore(vertx).aliases().nextElement();
            belongTogether = arePair(keys.getPrivateKey(alias), keys.getCertificateChain(alias)[0].getPublicKey());
        } catch (Exception e) {
            throw new IllegalArgumentException(
                    "Give a certificate chain and an RSA or EC key with no passphrase, both in PEM (" + e.getMessage()
                            + ").",
                    e);
        }
        if (!belongTogether) {
            throw new IllegalArgumentException("The key is not that of the first certificate in the chain.");
        }
        return pem;
    }

    /** Vert.x would start with any key, and then fail every handshake. */
    private static boolean arePair(PrivateKey privateKey, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(privateKey.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(privateKey);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        return signature.verify(signed);
    }
}
