package dev.sleet.hybrid.failover;

import static dev.sleet.hybrid.failover.Service.DATED;
import static dev.sleet.hybrid.failover.Service.NARROW;
import static dev.sleet.hybrid.failover.Service.UNDATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.TestDatabase;
import java.util.Arrays;
import java.util.List;

/** What a shop does before a loss, in the time whose commits are lost, and afterwards. It must repeat nothing. */
abstract class Story {
    private static final int SOME = 5_000;

    /** More than a key's headroom, which is a million. */
    private static final int SURGE = 1_500_000;

    void before(Shop shop) {
        shop.start().everything(100).close();
    }

    /** Returns what the story does after the loss. */
    abstract Runnable inLostTime(Shop shop);

    /** Returns whether the lost time holds grants from Sleet's own tables. */
    boolean losesGrants() {
        return true;
    }

    /** Stories in which the process that held the lost values is running afterwards. That covers any loss. */
    static List<Story> withSurvivor() {
        return List.of(new SurvivedSurge(), new SurvivedNewRows(), new Leaf(true), new LostRegion());
    }

    /** Stories in which it is cut off for good, so that only a visible change of server can protect them. */
    static List<Story> withoutSurvivor() {
        return List.of(new CutOffHolder(), new NewRows(), new Leaf(false), new LongLag(), new NothingLost());
    }

    private static final class CutOffHolder extends Story {
        @Override
        Runnable inLostTime(Shop shop) {
            Service holder = shop.startDoomed().everything(SOME);
            return () -> {
                Service next = shop.start().everything(SOME);

                assertThat(workersOf(holder.ids(SOME))).containsExactly(Service.WORKER);
                assertThat(workersOf(next.ids(SOME))).doesNotContain(Service.WORKER);
                assertThat(next.codes()).contains(IdEvent.Code.DATABASE_CHANGED);
            };
        }

        private static int[] workersOf(long[] ids) {
            return Arrays.stream(ids)
                    .mapToInt(id -> IdLayout.DEFAULT.decode(id).worker())
                    .distinct()
                    .toArray();
        }
    }

    /** A key, both kinds of number and the namespace are all first used in the lost time. */
    private static class NewRows extends Story {
        @Override
        void before(Shop shop) {
            try (Service service = shop.start()) {
                service.key("other", 1);
            }
        }

        @Override
        Runnable inLostTime(Shop shop) {
            shop.startDoomed().everything(SOME);
            return () -> shop.start().everything(SOME);
        }
    }

    private static final class SurvivedNewRows extends NewRows {
        @Override
        Runnable inLostTime(Shop shop) {
            Service survivor = shop.start().everything(SOME);
            return () -> {
                shop.start().everything(SOME);
                survivor.everything(10 * SOME);
            };
        }
    }

    /** A key and a narrow number go far past their allowances. */
    private static final class SurvivedSurge extends Story {
        @Override
        void before(Shop shop) {
            try (Service service = shop.start()) {
                service.key("order", 10);
                service.numbers(NARROW, 10);
            }
        }

        @Override
        Runnable inLostTime(Shop shop) {
            Service survivor = shop.start();
            long reached = survivor.key("order", 2 * SURGE)[0];
            survivor.numbers(NARROW, 3_000);
            return () -> {
                Service next = shop.start();
                assertThat(next.key("order", SOME)[0]).isGreaterThan(reached);
                next.numbers(NARROW, 1_000);
                survivor.key("order", SOME);
            };
        }
    }

    /** The replica is several times {@code maxLostTime} behind, and misses more than one headroom. */
    private static final class LongLag extends Story {
        @Override
        void before(Shop shop) {
            shop.sql().execute("UPDATE id_guard SET max_lost_ms = 1000 WHERE id = 1");
            super.before(shop);
        }

        @Override
        Runnable inLostTime(Shop shop) {
            long lagUntilMillis = System.currentTimeMillis() + 4_000;
            Service holder = shop.startDoomed();
            long reached = holder.key("order", SURGE)[0];
            holder.numbers(DATED, 120_000);
            Patience.await("the lag to grow", () -> System.currentTimeMillis() > lagUntilMillis);
            return () -> {
                Service next = shop.start();
                assertThat(next.key("order", SOME)[0]).isGreaterThan(reached);
                next.numbers(DATED, SOME);
            };
        }
    }

    private static final class Leaf extends Story {
        private final boolean survives;

        Leaf(boolean survives) {
            this.survives = survives;
        }

        @Override
        void before(Shop shop) {
            shop.sql().execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT, step INT)");
            shop.sql().execute("INSERT INTO leaf_alloc VALUES ('tag', 1, 1000)");
            try (Service service = shop.start()) {
                service.leafTag("tag", 100);
            }
        }

        @Override
        Runnable inLostTime(Shop shop) {
            Service holder = survives ? shop.start() : shop.startDoomed();
            holder.leafTag("tag", survives ? SURGE : SOME);
            holder.key("order", 1);
            return () -> shop.start().leafTag("tag", SOME);
        }
    }

    private static final class LostRegion extends Story {
        @Override
        Runnable inLostTime(Shop shop) {
            TestDatabase sql = shop.sql();
            try (IdDatabase owner = IdDatabase.connect(sql.url(), sql.user(), sql.password())) {
                owner.assignRegion(1, 4);
            }
            shop.start().key("order", SOME);
            return () -> {
                long[] values = shop.start().key("order", SOME);

                assertThat(Arrays.stream(values).map(value -> value % 4).distinct())
                        .containsExactly(1L);
            };
        }
    }

    /** Numbers that have used a tenth of their width stay within it. */
    private static final class NothingLost extends Story {
        @Override
        void before(Shop shop) {
            try (Service service = shop.start()) {
                service.numbers(DATED, 100_000);
                service.numbers(NARROW, 1_000);
                service.numbers(UNDATED, 1_000);
            }
        }

        @Override
        boolean losesGrants() {
            return false;
        }

        @Override
        Runnable inLostTime(Shop shop) {
            return () -> {
                Service next = shop.start();

                assertThat(next.numbers(DATED, 1)).matches("D\\d{8}-\\d{6}");
                assertThat(next.numbers(NARROW, 1)).matches("N\\d{10}");
                assertThat(next.numbers(UNDATED, 1)).matches("U\\d{8}");
            };
        }
    }
}
