package dev.sleet.server.internal.http;

import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.metrics.SleetMetrics;
import dev.sleet.server.internal.status.Background;
import dev.sleet.server.internal.status.Served;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts and stops the event loop, the listening socket and the timers. */
public final class HttpService extends VerticleBase {
    /** As many as the Spring Boot starter gives a series of their own. */
    private static final int KEYS_WITH_METERS = 50;

    private static final long MODE_SAMPLE_MILLIS = 100;
    private static final long IDLE_CHECK_MILLIS = 1_000;

    /** Well above the default call timeout, which bounds a request. */
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(5);

    private final InetSocketAddress address;
    private final Served served;
    private final @Nullable String token;
    private final Limits limits;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Connections connections;

    private volatile @Nullable Background background;
    private volatile @Nullable Routes routes;
    private volatile @Nullable HttpServer server;
    private volatile boolean stopping;

    private HttpService(InetSocketAddress address, Served served, @Nullable String token, Limits limits) {
        this.address = address;
        this.served = served;
        this.token = token;
        this.limits = limits;
        this.connections = new Connections(limits, registry);
        SleetMetrics.of(served.generator()).bindTo(registry);
        SleetMetrics.of(served.allocator(), "main", KEYS_WITH_METERS).bindTo(registry);
        SleetMetrics.of(served.database(), "main").bindTo(registry);
    }

    /** Returns a service that listens. */
    public static HttpService start(InetSocketAddress address, Served served, @Nullable String token, Limits limits) {
        HttpService service = new HttpService(address, served, token, limits);
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                // Or Vert.x would make a cache directory, for files that this server reads by itself.
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        try {
            join(vertx.deployVerticle(service));
            return service;
        } catch (CompletionException e) {
            join(vertx.close());
            if (e.getCause() instanceof IOException cause) {
                throw new SetupException(
                        "Cannot listen on port " + address.getPort() + " of "
                                + address.getAddress().getHostAddress() + " (" + cause.getMessage()
                                + "). Choose another port or address.",
                        cause);
            }
            throw e;
        }
    }

    @Override
    public Future<?> start() {
        sampleMode();
        vertx.setPeriodic(MODE_SAMPLE_MILLIS, timer -> sampleMode());
        vertx.setPeriodic(IDLE_CHECK_MILLIS, timer -> connections.closeIdle());

        Replies replies = new Replies(connections, () -> stopping);
        Issuer issuer = new Issuer(served, new WaitingCalls(limits, context, registry), connections);
        background = new Background(context);
        Gate gate = new Gate(replies);
        routes = new Routes(
                new IdRoutes(issuer, replies),
                new RunRoutes(issuer, replies),
                new LeafRoutes(issuer, replies, served.generator().layout()),
                new StatusRoutes(background, served, registry, replies, () -> stopping),
                replies);

        HttpServerOptions options = new HttpServerOptions()
                // The limits rely on a connection having one request at a time.
                .setHttp2ClearTextEnabled(false)
                .setAcceptBacklog(limits.connections())
                .setSendBufferSize(Limits.SEND_BUFFER_BYTES)
                .setMaxInitialLineLength(Limits.REQUEST_LINE_BYTES)
                .setMaxHeaderSize(Limits.HEADER_BYTES);
        return vertx.createHttpServer(options)
                .connectionHandler(connections::opened)
                .invalidRequestHandler(gate::explainInvalid)
                .requestHandler(routes.toRouter(vertx, gate, token))
                .listen(SocketAddress.inetSocketAddress(address))
                .onSuccess(listening -> server = listening);
    }

    public int port() {
        return Objects.requireNonNull(server).actualPort();
    }

    List<Routes.Route> routes() {
        return Objects.requireNonNull(routes).all();
    }

    /** Turns unready at once, and stops when the drain time has passed and the last request has ended. */
    public synchronized void stop(Duration drainTime) {
        if (stopping) {
            return;
        }
        stopping = true;
        Promise<Void> finished = Promise.promise();
        context.runOnContext(onEventLoop ->
                after(drainTime).compose(drained -> finishRequests()).onComplete(finished));
        try {
            join(finished.future());
        } finally {
            join(vertx.close());
            Objects.requireNonNull(background).close();
            registry.close();
        }
    }

    private Future<Void> finishRequests() {
        after(TIME_TO_FINISH).onSuccess(late -> connections.abortAll());
        return Objects.requireNonNull(server).shutdown(TIME_TO_FINISH);
    }

    private Future<Void> after(Duration delay) {
        // Vert.x has no timer shorter than a millisecond.
        return vertx.timer(Math.max(1, delay.toMillis()), TimeUnit.MILLISECONDS);
    }

    private void sampleMode() {
        HybridStatus status = served.generator().status();
        served.history().onMode(status.mode(), status.cause());
    }

    /** Unlike Vert.x's own await(), this is not cut short by an interrupt, which would leave the server half stopped. */
    private static void join(Future<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }
}
