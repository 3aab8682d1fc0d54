package plain;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;

/** A program with no framework and no Micrometer. It prints its module, an ID and an order number. */
public final class Main {
    public static void main(String[] args) {
        try (IdDatabase db = IdDatabase.connect(
                args[0], System.getenv("SLEET_TEST_MYSQL_USER"), System.getenv("SLEET_TEST_MYSQL_PASSWORD"))) {
            db.migrate();
            HybridIdGenerator ids = HybridIdGenerator.builder(db).build();
            SegmentAllocator segments = SegmentAllocator.builder(db).build();
            segments.createKey("order", 1);
            System.out.println(IdDatabase.class.getModule().getName() + " " + ids.nextId() + " "
                    + segments.generator("order").nextId());
        }
    }
}
