package dev.sleet.segment.internal.store;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction can see of the server that it runs on.
 *
 * @param identity the text that Sleet 0.2.0 computes for {@code server_identity}, or null if it computes none
 * @param parts what tells this database from a copy of it, in order of key. Keys and values are printable ASCII with no
 *     {@code =} or {@code ;}, and come to at most 600 characters. A part that this account cannot read is left out. A member of a
 *     synchronous cluster has only the parts that all members share
 * @param member the server that answered; empty if that cannot be read
 * @param start changes at each restart of that server, and at each change in a Galera cluster's membership; empty if
 *     it cannot be read
 * @param hasPeers whether other servers take writes too
 * @param isDurable false if a crash may lose commits
 */
public record ServerName(
        @Nullable String identity,
        Map<String, String> parts,
        String member,
        String start,
        boolean hasPeers,
        boolean isDurable) {
    /** The name of a server that shows nothing of itself. */
    public static final ServerName UNKNOWN = new ServerName(null, Map.of(), "", "", false, true);

    public ServerName {
        parts = Collections.unmodifiableMap(new TreeMap<>(parts));
    }

    /** Returns a short text that stands for this start of this server. */
    public String startChecksum() {
        byte[] text = (member + " " + start).getBytes(StandardCharsets.UTF_8);
        return Long.toHexString(UUID.nameUUIDFromBytes(text).getLeastSignificantBits());
    }
}
