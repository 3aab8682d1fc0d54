package dev.sleet.segment;

import com.zaxxer.hikari.HikariDataSource;

/** The two ways in which Sleet gets its connections. */
enum Pooling {
    OWN,
    BORROWED;

    /** Opens the site's database. */
    IdDatabase open(Site site, int connections) {
        return open(site, site.sql.url(), connections);
    }

    IdDatabase open(Site site, String url, int connections) {
        return open(site, url, site.sql.user(), site.sql.password(), connections);
    }

    IdDatabase open(Site site, String url, String user, String password, int connections) {
        if (this == OWN) {
            return site.keep(IdDatabase.connect(url, user, password, connections));
        }
        HikariDataSource pool = site.applicationPool(connections);
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        return site.keep(IdDatabase.of(pool));
    }
}
