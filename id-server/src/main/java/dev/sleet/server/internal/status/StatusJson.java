package dev.sleet.server.internal.status;

import dev.sleet.admin.DatabaseSettings;
import dev.sleet.admin.Figures;
import dev.sleet.admin.Finding;
import dev.sleet.admin.Findings;
import dev.sleet.admin.Guard;
import dev.sleet.admin.Namespace;
import dev.sleet.admin.Overview;
import dev.sleet.core.IdEvent;
import dev.sleet.hybrid.HybridStatus;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes /v1/status. It gives ages and not times of day, because this server's clock may be what is wrong. */
final class StatusJson {
    private final Runbook runbook;

    StatusJson(Runbook runbook) {
        this.runbook = runbook;
    }

    JsonObject of(Snapshot now) {
        Verdict verdict = Verdict.of(now.findings(), now.stopping());
        Duration uptime = now.history().uptime();
        Overview overview = now.overview();
        return new JsonObject()
                .put("verdict", verdict(verdict))
                .put("server", server(now))
                .put("database", database(now))
                .put("modes", newestFirst(now.history().modes(), each -> mode(each, uptime)))
                .put("events", newestFirst(now.history().events(), each -> event(each, uptime)))
                .put("advice", advice(verdict, now.history()))
                .put("fleet", overview == null ? null : fleet(overview, now.overviewAge()))
                .put("guard", overview == null ? null : guard(overview));
    }

    private static JsonObject verdict(Verdict verdict) {
        List<JsonObject> findings = verdict.findings().stream()
                .map(finding -> new JsonObject()
                        .put("level", finding.level().name().toLowerCase(Locale.ROOT))
                        .put("text", finding.text())
                        .put("detail", finding.detail())
                        .put("code", finding.code()))
                .toList();
        return new JsonObject()
                .put("level", verdict.level().name().toLowerCase(Locale.ROOT))
                .put("headline", verdict.headline())
                .put("summary", verdict.summary())
                .put("findings", findings);
    }

    private static JsonObject server(Snapshot now) {
        HybridStatus generator = now.generator();
        return new JsonObject()
                .put("namespace", now.namespace())
                .put("layout", Figures.layout(now.layout()))
                .put("notice", now.notice())
                .put("leafAlloc", now.leafAlloc())
                .put("mode", generator.mode())
                .put("cause", generator.cause())
                .put("canIssue", generator.canIssueSoon())
                .put(
                        "worker",
                        generator.worker().isPresent() ? generator.worker().getAsInt() : null)
                .put("skewMillis", generator.skew().toMillis())
                .put("skewed", Findings.isNotableSkew(generator.skew()))
                .put("leaseLeftMillis", generator.leaseLeft().toMillis())
                .put("reserveLeft", generator.reserveLeft())
                .put("laneBuffered", generator.idsBuffered())
                .put("failedCalls", generator.failedCalls())
                .put("uptimeMillis", now.history().uptime().toMillis());
    }

    private static JsonObject database(Snapshot now) {
        return new JsonObject()
                .put("failing", now.findings().isDatabaseFailing())
                .put("grants", now.database().grants())
                .put("grantMillis", now.database().grantTime().toMillis())
                .put("breaker", now.database().breaker())
                .put("error", now.whyUnreadable());
    }

    private static JsonObject mode(History.Switch change, Duration uptime) {
        return new JsonObject()
                .put("ageMillis", uptime.minus(change.at()).toMillis())
                .put("mode", change.mode())
                .put("cause", change.cause());
    }

    private static JsonObject event(History.Raised raised, Duration uptime) {
        return new JsonObject()
                .put("number", raised.number())
                .put("ageMillis", uptime.minus(raised.at()).toMillis())
                .put("code", raised.event().code())
                .put("severity", raised.event().code().severity())
                .put("subject", raised.event().subject())
                .put("message", raised.event().message());
    }

    private JsonObject advice(Verdict verdict, History.Recent history) {
        Set<IdEvent.Code> shown = EnumSet.noneOf(IdEvent.Code.class);
        history.events().forEach(raised -> shown.add(raised.event().code()));
        verdict.findings().stream().map(Finding::code).filter(Objects::nonNull).forEach(shown::add);
        JsonObject json = new JsonObject();
        for (IdEvent.Code code : shown) {
            runbook.adviceFor(code)
                    .ifPresent(advice -> json.put(
                            code.name(),
                            new JsonObject().put("meaning", advice.meaning()).put("steps", advice.steps())));
        }
        return json;
    }

    private static JsonObject fleet(Overview overview, Duration age) {
        List<JsonObject> namespaces = overview.namespaces().stream()
                .map(namespace -> new JsonObject()
                        .put("name", namespace.name())
                        .put("layout", Figures.layout(namespace.layout()))
                        .put("workerIds", namespace.workerIds())
                        .put("holdLeftMillis", millisBetween(overview.databaseTime(), namespace.heldUntil()))
                        .put("laneLeadMillis", millisBetween(overview.databaseTime(), namespace.laneTime()))
                        .put(
                                "workers",
                                namespace.workers().stream()
                                        .map(StatusJson::worker)
                                        .toList()))
                .toList();
        return new JsonObject()
                .put("ageMillis", age.toMillis())
                .put("databaseTime", Figures.instant(overview.databaseTime()))
                .put("namespaces", namespaces);
    }

    private static JsonObject worker(Namespace.Worker worker) {
        return new JsonObject()
                .put("worker", worker.worker())
                .put("holder", worker.holder())
                .put("skewMillis", worker.skew().toMillis())
                .put("leaseLeftMillis", worker.leaseLeft().toMillis())
                .put("sinceRenewalMillis", worker.sinceRenewal().toMillis())
                .put("skewed", worker.isSkewed())
                .put("stoppedRenewing", worker.hasStoppedRenewing());
    }

    private static JsonObject guard(Overview overview) {
        Guard guard = overview.guard();
        DatabaseSettings settings = overview.settings();
        return new JsonObject()
                .put("state", guard.state())
                .put("generation", guard.generation())
                .put("lastChangeAgeMillis", millisBetween(guard.lastChange(), overview.databaseTime()))
                .put("lastCause", guard.lastCause())
                .put(
                        "lostMillis",
                        guard.lostTime() == null ? null : guard.lostTime().toMillis())
                .put("fencePending", guard.fencePending())
                .put("uncoveredKeys", guard.uncoveredKeys())
                .put("maxLostMillis", settings.maxLostTime().toMillis())
                .put("region", settings.region())
                .put("regionCount", settings.regionCount());
    }

    private static @Nullable Long millisBetween(@Nullable Instant start, @Nullable Instant end) {
        return start == null || end == null
                ? null
                : Duration.between(start, end).toMillis();
    }

    private static <T> List<JsonObject> newestFirst(List<T> oldestFirst, Function<T, JsonObject> toJson) {
        List<JsonObject> items =
                new ArrayList<>(oldestFirst.stream().map(toJson).toList());
        Collections.reverse(items);
        return items;
    }
}
