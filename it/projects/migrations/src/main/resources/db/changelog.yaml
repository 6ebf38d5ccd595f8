databaseChangeLog:
  - includeAll:
      path: migration
      relativeToChangelogFile: true
      endsWithFilter: .sql
