package dev.sleet.server.internal.http;

import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.server.internal.credentials.Certificates;
import dev.sleet.server.internal.credentials.Tokens;
import dev.sleet.server.internal.credentials.WatchedFiles;
import dev.sleet.server.internal.status.Background;
import dev.sleet.server.internal.status.Served;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.ServerSSLOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts and stops the event loop, the listening socket and the timers. */
public final class HttpService {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet.server");

    private static final long MODE_SAMPLE_MILLIS = 100;
    private static final long IDLE_CHECK_MILLIS = 1_000;
    private static final long FILE_POLL_MILLIS = 400;

    /** Well above the default call timeout, which bounds a request. */
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(5);

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            // Or Vert.x would make a cache directory, for files that this server reads by itself.
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Context eventLoop = vertx.getOrCreateContext();
    private final Background background = new Background(eventLoop);
    private final ServerState state = new ServerState();
    private final ServerMeters meters = new ServerMeters(state);
    private final ServerSettings settings;
    private final Connections connections;
    private final Replies replies;
    private final StatusRoutes status;

    private volatile @Nullable Routes routes;
    private volatile @Nullable HttpServer server;

    private HttpService(ServerSettings settings) {
        this.settings = settings;
        this.connections = new Connections(settings.limits(), meters.registry());
        this.replies = new Replies(connections, state::isStopping);
        this.status = new StatusRoutes(replies);
    }

    /** Returns a service that is live, but not ready until it is given something to {@link #serve}. */
    public static HttpService listen(ServerSettings settings) {
        HttpService service = new HttpService(settings);
        try {
            service.server = service.onEventLoop(service::openSocket);
            return service;
        } catch (CompletionException e) {
            service.release();
            if (e.getCause() instanceof IOException cause) {
                throw new SetupException(
                        "Cannot listen on port " + settings.address().getPort() + " of "
                                + settings.address().getAddress().getHostAddress() + " (" + cause.getMessage()
                                + "). Choose another port or address.",
                        cause);
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    public synchronized void serve(Served served) {
        if (state.hasServed() || state.isStopping()) {
            throw new IllegalStateException("This server is serving already, or is closed.");
        }
        meters.add(served);
        onEventLoop(() -> {
            sampleMode(served);
            vertx.setPeriodic(MODE_SAMPLE_MILLIS, timer -> sampleMode(served));
            status.serve(background, served, state::isStopping);
            state.serve(served);
            return Future.succeededFuture();
        });
    }

    /** Turns unready at once, and stops when the drain time has passed and the last request has ended. */
    public synchronized void stop(Duration drainTime) {
        if (state.isStopping()) {
            return;
        }
        state.stop();
        try {
            // No load balancer sends requests to a server that was never ready.
            onEventLoop(
                    () -> after(state.hasServed() ? drainTime : Duration.ZERO).compose(drained -> finishRequests()));
        } finally {
            release();
        }
    }

    public int port() {
        return Objects.requireNonNull(server).actualPort();
    }

    List<Routes.Route> routes() {
        return Objects.requireNonNull(routes).all();
    }

    private Future<HttpServer> openSocket() {
        Limits limits = settings.limits();
        HttpServerOptions options = new HttpServerOptions()
                // The limits rely on a connection having one request at a time.
                .setHttp2ClearTextEnabled(false)
                .setAcceptBacklog(limits.connections())
                .setSendBufferSize(Limits.SEND_BUFFER_BYTES)
                .setMaxInitialLineLength(Limits.REQUEST_LINE_BYTES)
                .setMaxHeaderSize(Limits.HEADER_BYTES);
        if (!settings.tlsFiles().isEmpty()) {
            options.setSsl(true)
                    .setKeyCertOptions(watchCertificate())
                    // A handshake takes milliseconds, for which it would hold up every other client.
                    .setSslEngineOptions(new JdkSSLEngineOptions().setUseWorkerThread(true));
        }
        Issuer issuer = new Issuer(state, new WaitingCalls(limits, eventLoop, meters.registry()), connections);
        HealthRoutes health = new HealthRoutes(state, replies, background, meters.registry());
        routes = new Routes(state, new Access(settings, watchTokens()), issuer, replies, health, status);
        RequestPipeline pipeline = new RequestPipeline(new RequestMeters(meters.registry()), replies);
        vertx.setPeriodic(IDLE_CHECK_MILLIS, timer -> connections.closeIdle());
        return vertx.createHttpServer(options)
                .connectionHandler(connections::opened)
                // Probes that only connect, and clients that distrust the certificate, would fill the log.
                .exceptionHandler(failure -> LOG.debug("A TLS handshake failed: {}", failure.getClass()))
                .invalidRequestHandler(pipeline::explainInvalid)
                .requestHandler(pipeline.around(routes, vertx))
                .listen(SocketAddress.inetSocketAddress(settings.address()));
    }

    private Supplier<Tokens> watchTokens() {
        Path path = settings.tokensFile();
        if (path == null) {
            return () -> Tokens.NONE;
        }
        WatchedFiles<Tokens> file = new WatchedFiles<>("tokens", List.of(path), texts -> Tokens.parse(texts.get(0)));
        meters.add("tokens", file);
        keepPolling(file, () -> {});
        return file::value;
    }

    private PemKeyCertOptions watchCertificate() {
        WatchedFiles<PemKeyCertOptions> files = new WatchedFiles<>(
                "TLS certificate and key",
                settings.tlsFiles(),
                texts -> Certificates.parse(vertx, texts.get(0), texts.get(1)));
        meters.add("tls", files);
        keepPolling(
                files,
                () -> Objects.requireNonNull(server)
                        .updateSSLOptions(new ServerSSLOptions().setKeyCertOptions(files.value()))
                        .onFailure(failure -> LOG.error("The new TLS certificate could not be put to use", failure)));
        return files.value();
    }

    private void keepPolling(WatchedFiles<?> files, Runnable onChange) {
        vertx.setTimer(
                FILE_POLL_MILLIS,
                timer -> background.read(files::poll).onComplete(changed -> {
                    keepPolling(files, onChange);
                    if (changed.succeeded() && changed.result()) {
                        onChange.run();
                    }
                }));
    }

    private static void sampleMode(Served served) {
        HybridStatus status = served.generator().status();
        served.history().onMode(status.mode(), status.cause());
    }

    private Future<Void> finishRequests() {
        after(TIME_TO_FINISH).onSuccess(late -> connections.abortAll());
        return Objects.requireNonNull(server).shutdown(TIME_TO_FINISH);
    }

    private Future<Void> after(Duration delay) {
        // Vert.x has no timer shorter than a millisecond.
        return vertx.timer(Math.max(1, delay.toMillis()), TimeUnit.MILLISECONDS);
    }

    private void release() {
        join(vertx.close());
        background.close();
        meters.close();
    }

    private <T> T onEventLoop(Supplier<Future<T>> work) {
        Promise<T> result = Promise.promise();
        eventLoop.runOnContext(
                now -> Future.succeededFuture().compose(begun -> work.get()).onComplete(result));
        return join(result.future());
    }

    /** Unlike Vert.x's own await(), this is not cut short by an interrupt, which would leave the server half stopped. */
    private static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
