package dev.sleet.admin;

import dev.sleet.admin.AdvanceReport.KeyChange;
import dev.sleet.admin.AdvanceReport.NamespaceChange;
import dev.sleet.core.IdException;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.ledger.OperatorLedger.Raising;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.HorizonRow.Reach;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** One advance: a fence that an operator declares. It is applied to every row at once, with the operator's figures. */
final class Advance {
    /** Few enough that no grant waits long for a lock. */
    private static final int KEYS_PER_TRANSACTION = 50;

    private final Backend backend;
    private final OperatorLedger ledger;
    private final AdvanceRequest request;
    private final AdvanceScope scope;
    private final Margins margins;
    private final Optional<String> missingGrant;

    Advance(Backend backend, OperatorLedger ledger, Keys keys, AdvanceRequest request) {
        this.backend = backend;
        this.ledger = ledger;
        this.request = request;
        this.scope = AdvanceScope.read(backend.transactions(), keys, request.keys());
        this.margins = new Margins(request, scope);
        List<String> missing = backend.transactions().call(Store.Queue.KEYS, scope::missingPrivileges);
        this.missingGrant = missing.isEmpty()
                ? Optional.empty()
                : Optional.of("This account lacks a privilege that an advance needs: GRANT "
                        + String.join(", and GRANT ", missing) + ".");
    }

    AdvanceReport plan() {
        if (!scope.namespaces().isEmpty() || scope.isFenced(request)) {
            InstantSource localClock = backend.timeline().wallClock();
            backend.transactions()
                    .call(Store.Queue.KEYS, tables -> agreedMillis(tables, localClock, request.maxClockSkew()));
        }
        return run(false);
    }

    /** Always plans first, so that whatever can be refused is refused before the first write. */
    AdvanceReport apply() {
        Require.that(
                !plan().assumed(),
                "%sFor leaf_alloc and other keys with no record of their use, give the rate and the processes too, or"
                        + " an exact margin. Nothing was changed.",
                request.lost() == null ? "The database cannot tell how much it lost. Give the lost time. " : "");
        if (missingGrant.isPresent()) {
            throw new SetupException(
                    IdException.Reason.PRIVILEGE_MISSING, missingGrant.get(), "Nothing was changed.", null);
        }
        if (!scope.isFenced(request)) {
            return run(true);
        }
        ledger.declareFence(Objects.requireNonNullElse(request.lost(), Duration.ZERO));
        AdvanceReport report = run(true);
        ledger.waitOutPause();
        return report;
    }

    private AdvanceReport run(boolean confirmed) {
        List<NamespaceChange> namespaces = scope.namespaces().stream()
                .map(namespace -> fence(namespace, confirmed))
                .toList();
        List<KeyChange> keys = new ArrayList<>();
        Set<Margins.Source> sources = EnumSet.noneOf(Margins.Source.class);
        scope.counters().forEach((table, names) -> {
            for (OperatorLedger.Raise raise : raise(table, names, confirmed)) {
                CounterRow row = raise.before().counter();
                Margins.Target target = margins.of(table, raise.before());
                sources.add(target.source());
                keys.add(new KeyChange(
                        table.tableName(),
                        row.name(),
                        row.next(),
                        raise.to(),
                        target.sum(),
                        raise.to() > row.maxValue()));
            }
        });
        return new AdvanceReport(
                confirmed,
                sources.stream().anyMatch(margins::isGuessed),
                namespaces,
                keys,
                scope.skippedTables(),
                problemsOf(namespaces, keys),
                scope.warnings(),
                reasons(sources));
    }

    private List<String> reasons(Set<Margins.Source> sources) {
        List<String> reasons = new ArrayList<>(margins.reasonsFor(sources));
        if (scope.isFenced(request)) {
            reasons.add(
                    "A key or a number's period that was created in the lost time has no row. If it is created again"
                            + " within a day, it starts one allowance up.");
        } else if (request.keys().isEmpty()) {
            reasons.add("With no failover guard, whatever was created in the lost time has no row and is not covered.");
        }
        return reasons;
    }

    private List<OperatorLedger.Raise> raise(CounterTable table, List<String> names, boolean confirmed) {
        Raising raising =
                !confirmed ? Raising.DRY_RUN : scope.isFenced(request) ? Raising.IN_PLACE_OF_JUMP : Raising.PLAIN;
        List<OperatorLedger.Raise> raises = new ArrayList<>();
        for (int from = 0; from < names.size(); from += KEYS_PER_TRANSACTION) {
            List<String> some = names.subList(from, Math.min(names.size(), from + KEYS_PER_TRANSACTION));
            raises.addAll(
                    ledger.raiseKeys(table, some, key -> margins.of(table, key).value(), raising));
        }
        return raises;
    }

    private NamespaceChange fence(NamespaceRow namespace, boolean confirmed) {
        Reach least = new Reach(
                request.leaseHorizon().toMillis(), request.maxClockSkew().toMillis());
        OperatorLedger.Fenced fenced = ledger.fence(namespace, least, confirmed);
        return new NamespaceChange(
                namespace.name(),
                Instant.ofEpochMilli(fenced.heldUntilMillis()),
                fenced.leasesEnded(),
                fenced.laneFrom(),
                fenced.laneTo(),
                Instant.ofEpochMilli(fenced.laneMillis()),
                fenced.laneWasAhead());
    }

    /** One clock that is behind would fence too little, and one that is far ahead would push the lane for good. */
    static long agreedMillis(Tables tables, InstantSource localClock, Duration maxClockSkew) {
        // Read on both sides, so that a slow reply cannot pass for skew.
        long before = localClock.millis();
        long database = tables.clockMillis();
        long after = localClock.millis();
        if (Math.max(before - database, database - after) > maxClockSkew.toMillis()) {
            throw new SetupException(
                    "The database's clock shows " + Instant.ofEpochMilli(database) + " and this machine's "
                            + Instant.ofEpochMilli(after) + ". Put the wrong one right, and run this again.");
        }
        return Math.max(database, after);
    }

    private List<String> problemsOf(List<NamespaceChange> namespaces, List<KeyChange> keys) {
        List<String> problems = new ArrayList<>();
        missingGrant.ifPresent(problems::add);
        namespaces.stream()
                .filter(NamespaceChange::laneWasAhead)
                .forEach(change -> problems.add("The lane of " + change.namespace()
                        + " was already ahead, so lost segments may lie beyond the margin. See the runbook."));
        keys.stream()
                .filter(KeyChange::exhausted)
                .forEach(change -> problems.add("This takes " + change.key()
                        + " past its maximum. It then issues nothing until that is raised."));
        return problems;
    }
}
