package dev.sleet.bench.server;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What issuing an ID adds to a request: the routes for IDs beside a route of the same server that returns a constant. */
final class Throughput {
    private static final double LEAST_SHARE_OF_RATE = 0.85;
    private static final double MOST_TIMES_P99 = 1.5;

    /** Many short turns, so that a slow spell of the machine strikes all the routes alike. */
    private static final int ROUNDS = 31;

    private static final int WARM_UP_ROUNDS = 4;
    private static final int SECONDS_PER_TURN = 1;

    private Throughput() {}

    private record Route(String method, String path, List<Wrk.Result> turns) {
        Route(String method, String path) {
            this(method, path, new ArrayList<>());
        }

        double median(ToDoubleFunction<Wrk.Result> figure) {
            return turns.stream().mapToDouble(figure).sorted().toArray()[turns.size() / 2];
        }
    }

    static void measure(Login login, Report report) throws IOException {
        Route constant = new Route("GET", "/health/live");
        List<Route> routes = List.of(
                constant,
                new Route("POST", "/v1/ids"),
                new Route("POST", "/v1/keys/" + Serving.KEY + "/ids"),
                new Route("GET", "/api/segment/get/" + Serving.KEY));
        try (ServerProcess server = new ServerProcess(login, Map.of())) {
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                for (Route route : routes) {
                    Wrk.Result turn = Wrk.start(server, route.method(), route.path(), SECONDS_PER_TURN)
                            .finish();
                    if (round >= 0) {
                        route.turns().add(turn);
                    }
                }
            }
        }
        report.paragraph(
                "`wrk -t1 -c" + Wrk.CONNECTIONS + "`, the median of " + ROUNDS + " turns of " + SECONDS_PER_TURN
                        + " s. The first route returns a constant. The goal is 85% of its rate, and at most 1.5 x its p99.");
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
