package dev.sleet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.cert.CertificateException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes one request within a deadline. The JDK's timeouts cover neither a name lookup nor a reply that trickles in, so the
 * request runs on another thread. No error has a cause attached, since the cause's message might hold the token.
 */
final class Http {
    /** Four times the longest reply that a server sends. */
    static final int LONGEST_REPLY_BYTES = 65_536;

    private static final int LONGEST_MESSAGE = 800;

    /** What RFC 6750 allows in a bearer token. */
    private static final Pattern TOKEN = Pattern.compile("[\\w.~+/=-]{1,4096}");

    private final @Nullable Supplier<String> tokens;
    private final @Nullable SSLSocketFactory tls;
    private final Threads threads;

    Http(@Nullable Supplier<String> tokens, @Nullable SSLSocketFactory tls, Threads threads) {
        this.tokens = tokens;
        this.tls = tls;
        this.threads = threads;
    }

    /** Returns the address without a last slash. An error gives its position, because its text may hold a secret. */
    static String baseAddress(@Nullable String text, int position) {
        String advice =
                "Address " + position + " must have the form http://host:port or https://host:port/path, with no"
                        + " user, password or query. Give each address as an argument of its own, and the token to token().";
        URL url;
        try {
            url = new URI(String.valueOf(text).trim()).toURL();
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
            throw new IllegalArgumentException(advice);
        }
        String address = url.toString().replaceAll("/+$", "");
        if (!address.matches("https?://[^/@?#,][^@?#,]*") || url.getPort() == 0 || url.getPort() > 65_535) {
            throw new IllegalArgumentException(advice);
        }
        return address;
    }

    static String plainToken(@Nullable String token) {
        // A file that was saved on Windows may start with a byte order mark.
        String plain = token == null ? "" : token.replace("\uFEFF", "").trim();
        if (!TOKEN.matcher(plain).matches()) {
            throw new IllegalArgumentException(
                    "The token must be 1 to 4,096 ASCII letters, digits or _ . ~ + / = -, with no \"Bearer\" before it.");
        }
        return plain;
    }

    /** Returns the body of a reply with the status 200, or throws {@link SleetClientException}. */
    String post(String address, long nanos) {
        long deadline = System.nanoTime() + nanos;
        HttpURLConnection connection = prepare(address, nanos);
        Future<String> reply = threads.start(() -> exchange(connection, deadline));
        try {
            return reply.get(nanos, NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SleetClientException) {
                throw (SleetClientException) e.getCause();
            }
            throw new SleetClientException("The request failed with " + typeOfRootCause(e) + ".", true);
        } catch (TimeoutException e) {
            abandon(reply, connection);
            throw tooSlow();
        } catch (InterruptedException e) {
            SleetClientException interrupted = SleetClientException.interrupted();
            abandon(reply, connection);
            throw interrupted;
        }
    }

    private HttpURLConnection prepare(String address, long nanos) {
        try {
            HttpURLConnection connection = (HttpURLConnection) new URL(address).openConnection();
            if (tls != null) {
                ((HttpsURLConnection) connection).setSSLSocketFactory(tls);
            }
            int millis = (int) Math.max(1, NANOSECONDS.toMillis(nanos));
            connection.setConnectTimeout(millis);
            connection.setReadTimeout(millis);
            connection.setRequestMethod("POST");
            connection.setRequestProperty("Accept", "application/json");
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            connection.setUseCaches(false);
            // A redirect would take the token to an address that nobody gave.
            connection.setInstanceFollowRedirects(false);
            return connection;
        } catch (IOException e) {
            throw new SleetClientException("The address cannot be used: " + e + ".", false);
        }
    }

    private String exchange(HttpURLConnection connection, long deadline) {
        String token = currentToken();
        try {
            if (token != null) {
                connection.setRequestProperty("Authorization", "Bearer " + token);
            }
            connection.getOutputStream().close();
            int status = connection.getResponseCode();
            String body = read(status < 400 ? connection.getInputStream() : connection.getErrorStream(), deadline);
            if (status != 200) {
                throw Replies.error(status, body, token != null);
            }
            return body;
        } catch (IOException e) {
            connection.disconnect();
            throw fitForLogs(explain(e), token);
        } catch (SleetClientException e) {
            throw fitForLogs(e, token);
        }
    }

    private @Nullable String currentToken() {
        if (tokens == null) {
            return null;
        }
        String token;
        try {
            token = tokens.get();
        } catch (RuntimeException e) {
            throw new SleetClientException("The token's supplier threw " + typeOfRootCause(e) + ".", false);
        }
        try {
            return plainToken(token);
        } catch (IllegalArgumentException e) {
            throw new SleetClientException("The token's supplier gave no usable token. " + e.getMessage(), false);
        }
    }

    private static String read(@Nullable InputStream stream, long deadline) throws IOException {
        if (stream == null) {
            return "";
        }
        try (InputStream input = stream) {
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            byte[] chunk = new byte[2_048];
            for (int length = input.read(chunk); length >= 0; length = input.read(chunk)) {
                body.write(chunk, 0, length);
                if (body.size() > LONGEST_REPLY_BYTES) {
                    throw new IOException("the reply is over 64 kB, which none of Sleet's is");
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new SocketTimeoutException();
                }
            }
            return new String(body.toByteArray(), UTF_8);
        }
    }

    /** Closing can block as well, so it too is left to another thread. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void abandon(Future<String> reply, HttpURLConnection connection) {
        reply.cancel(true);
        threads.start(() -> {
            connection.disconnect();
            return connection;
        });
    }

    private static SleetClientException explain(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            return tooSlow();
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return new SleetClientException(
                        "Its certificate is not accepted (" + failure.getMessage() + "). It must name this host, and"
                                + " its issuer must be in the JVM's trust store or in sslContext().",
                        false);
            }
        }
        return new SleetClientException(
                "The request failed (" + failure
                        + "). Check that the server runs, and whether it speaks http or https.",
                true);
    }

    private static SleetClientException tooSlow() {
        return new SleetClientException("It did not answer in time. Check the server, and the network to it.", true);
    }

    /** A message may quote the other side, which may have echoed the token. */
    private static SleetClientException fitForLogs(SleetClientException failure, @Nullable String token) {
        String message = String.valueOf(failure.getMessage());
        String safe = (token == null ? message : message.replace(token, "(the token)")).replaceAll("\\p{Cc}", " ");
        return new SleetClientException(
                safe.length() > LONGEST_MESSAGE ? safe.substring(0, LONGEST_MESSAGE) + "..." : safe,
                failure.isRetryable());
    }

    private static String typeOfRootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure.getClass().getName() : typeOfRootCause(cause);
    }
}
