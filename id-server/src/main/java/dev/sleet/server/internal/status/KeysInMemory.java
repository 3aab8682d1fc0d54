package dev.sleet.server.internal.status;

import dev.sleet.segment.AllocatorStatus;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The keys that this server has drawn from, sorted for paging, with the status that they came from. */
record KeysInMemory(NavigableMap<String, AllocatorStatus.Key> byName, AllocatorStatus status) {

    static KeysInMemory of(AllocatorStatus status) {
        NavigableMap<String, AllocatorStatus.Key> byName = new TreeMap<>();
        // A key with no step has had no grant, and may be a typo.
        status.keys().stream().filter(key -> key.step() > 0).forEach(key -> byName.put(key.name(), key));
        return new KeysInMemory(byName, status);
    }

    /** Returns the first names that sort after the given one and contain the text, which is in lower case. */
    List<String> find(String text, String after, int limit) {
        return byName.tailMap(after, false).keySet().stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(text))
                .limit(limit)
                .toList();
    }
}
