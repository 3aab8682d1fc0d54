package dev.sleet.admin;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the database holds, apart from its keys, as judged by its own clock.
 *
 * @param databaseTime the database's clock
 * @param namespaces in order of name
 * @param guard the failover guard
 * @param settings null if migration V2 has not run, or the account may not read its tables
 * @param durabilityRisks the server's settings that can lose commits in a crash, each as {@code name=value}
 * @param warnings a sentence for each thing that needs a look; their wording may change
 */
public record Overview(
        Instant databaseTime,
        List<Namespace> namespaces,
        Guard guard,
        @Nullable DatabaseSettings settings,
        List<String> durabilityRisks,
        List<String> warnings) {}
