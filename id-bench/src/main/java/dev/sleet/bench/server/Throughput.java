package dev.sleet.bench.server;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.testkit.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * What checking a token, issuing an ID and counting it add to a request: the routes for IDs beside a route of the same
 * server that returns a constant.
 */
final class Throughput {
    private static final double LEAST_SHARE_OF_RATE = 0.85;
    private static final double MOST_TIMES_P99 = 1.5;

    private static final int WARM_UP_SECONDS = 12;
    private static final int MEASURED_SECONDS = 36;

    /** Many short turns, so that a slow spell of the machine strikes all the routes alike. */
    private static final int HTTP_TURN_SECONDS = 1;

    /** Longer, because each turn begins with a handshake for each connection. */
    private static final int TLS_TURN_SECONDS = 6;

    private static final String TOKEN = "0123456789abcdef0123456789abcdef0123456789abcdef";

    private Throughput() {}

    private record Route(String method, String path, List<Wrk.Result> turns) {
        Route(String method, String path) {
            this(method, path, new ArrayList<>());
        }

        double median(ToDoubleFunction<Wrk.Result> figure) {
            return turns.stream().mapToDouble(figure).sorted().toArray()[turns.size() / 2];
        }
    }

    static void overHttp(Login login, Report report) throws IOException {
        List<Route> routes = List.of(
                new Route("GET", "/health/live"),
                new Route("POST", "/v1/ids"),
                new Route("POST", "/v1/keys/" + Serving.KEY + "/ids"),
                new Route("GET", "/api/segment/get/" + Serving.KEY));
        takeTurns(login, Map.of(), routes, HTTP_TURN_SECONDS);
        publish(report, "HTTP", routes, HTTP_TURN_SECONDS);
    }

    static void overTls(Login login, Report report) throws IOException {
        List<Route> routes = List.of(new Route("GET", "/health/live"), new Route("POST", "/v1/ids"));
        Path folder = Files.createTempDirectory("sleet-tls");
        try {
            TestCertificate tls = TestCertificate.create(folder, "EC");
            takeTurns(
                    login,
                    Map.of(
                            "SLEET_TLS_CERT",
                            tls.certificate().toString(),
                            "SLEET_TLS_KEY",
                            tls.key().toString()),
                    routes,
                    TLS_TURN_SECONDS);
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        publish(report, "TLS", routes, TLS_TURN_SECONDS);
    }

    private static void takeTurns(Login login, Map<String, String> settings, List<Route> routes, int seconds)
            throws IOException {
        Path tokens = Files.writeString(
                Files.createTempFile("sleet", ".tokens"), "bench " + TOKEN + " ids key:" + Serving.KEY);
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("SLEET_TOKENS_FILE", tokens.toString());
        try (ServerProcess server = new ServerProcess(login, environment)) {
            for (int turn = 0; turn * seconds < WARM_UP_SECONDS + MEASURED_SECONDS; turn++) {
                Route route = routes.get(turn % routes.size());
                String request = "wrk.method = '" + route.method() + "'\n" + "wrk.headers['Authorization'] = 'Bearer "
                        + TOKEN + "'";
                Wrk.Result result = new Wrk(server, route.path(), request, Wrk.CONNECTIONS, seconds).finish();
                if (turn * seconds >= WARM_UP_SECONDS) {
                    route.turns().add(result);
                }
            }
        } finally {
            Files.delete(tokens);
        }
    }

    private static void publish(Report report, String transport, List<Route> routes, int seconds) {
        Route constant = routes.get(0);
        report.paragraph(
                "`wrk -t1 -c" + Wrk.CONNECTIONS + "` over " + transport
                        + ", with a tokens file and meters: the median of "
                        + constant.turns().size() + " turns of " + seconds
                        + " s. The first route returns a constant and checks no token. The goal is 85% of its rate, and at most 1.5 x its p99.");
        report.table(List.of(
                "route", "requests a second", "of the constant's", "p99, ms", "x the constant's", "failed", "goal"));
        routes.forEach(route -> report.row(row(route, constant)));
    }

    private static List<String> row(Route route, Route constant) {
        double share = route.median(Wrk.Result::perSecond) / constant.median(Wrk.Result::perSecond);
        double times = route.median(Wrk.Result::p99Micros) / constant.median(Wrk.Result::p99Micros);
        long failed = route.turns().stream().mapToLong(Wrk.Result::failed).sum();
        return List.of(
                "`" + route.method() + " " + route.path() + "`",
                Report.number(route.median(Wrk.Result::perSecond)),
                Math.round(100 * share) + "%",
                Report.number(route.median(Wrk.Result::p99Micros) / 1e3),
                Report.number(times),
                Report.count(failed),
                route.equals(constant)
                        ? ""
                        : Report.verdict(share >= LEAST_SHARE_OF_RATE && times <= MOST_TIMES_P99 && failed == 0));
    }
}
