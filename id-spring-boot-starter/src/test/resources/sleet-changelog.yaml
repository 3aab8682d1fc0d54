databaseChangeLog:
  - changeSet:
      id: sleet-1
      author: sleet
      changes:
        - sqlFile:
            path: dev/sleet/segment/sql/mysql/V1__create_sleet_tables.sql
            stripComments: true
  - changeSet:
      id: sleet-2
      author: sleet
      changes:
        - sqlFile:
            path: dev/sleet/segment/sql/mysql/V2__add_failover_guard.sql
            stripComments: true
  - changeSet:
      id: sleet-3
      author: sleet
      changes:
        - sqlFile:
            path: dev/sleet/segment/sql/mysql/V3__add_server_history.sql
            stripComments: true
