databaseChangeLog:
  - changeSet:
      id: sleet-1
      author: sleet
      changes:
        - sqlFile:
            path: dev/sleet/segment/sql/mysql/V1__create_sleet_tables.sql
            stripComments: true
