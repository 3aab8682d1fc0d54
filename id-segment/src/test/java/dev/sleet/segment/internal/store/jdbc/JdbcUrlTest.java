package dev.sleet.segment.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcUrlTest {
    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql+srv://ids.example/ids, mysql",
        "jdbc:tc:mysql:8.4:///ids, mysql",
        "jdbc:aws-wrapper:postgresql://a/mysql, postgresql",
        "jdbc:otel:p6spy:mariadb:sequential://a/ids, mariadb",
        "jdbc:sqlite:mysql:.db, sqlite"
    })
    void theDriverIsFoundUnderAnyWrappers(String url, String driver) {
        assertThat(new JdbcUrl(url).knownDriver().map(known -> known.scheme())).contains(driver);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://a,b:3307/ids?x=1,2           | jdbc:mysql://a/ids?x=1,2 jdbc:mysql://b:3307/ids?x=1,2
            jdbc:mariadb:sequential://a, b            | jdbc:mariadb://a jdbc:mariadb://b
            jdbc:p6spy:postgresql://[::1]:1,[::2]/ids | jdbc:p6spy:postgresql://[::1]:1/ids jdbc:p6spy:postgresql://[::2]/ids
            jdbc:mysql://(host=a,port=1),(host=b)/ids | jdbc:mysql://(host=a,port=1)/ids jdbc:mysql://(host=b)/ids
            """)
    void aListOfHostsIsSplit(String url, String expected) {
        assertThat(String.join(" ", new JdbcUrl(url).oneForEachHost())).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql:loadbalance://a/ids?x=1,2",
                "jdbc:mysql:replication://primary,replica/ids",
                "jdbc:mariadb://address=(host=a)(type=primary),address=(host=b)(type=replica)/ids",
                "jdbc:mysql://me:one,two@a/ids",
                "jdbc:sqlite://a,b.db"
            })
    void anyOtherUrlIsLeftToItsDriver(String url) {
        assertThat(new JdbcUrl(url).oneForEachHost()).containsExactly(url);
    }
}
