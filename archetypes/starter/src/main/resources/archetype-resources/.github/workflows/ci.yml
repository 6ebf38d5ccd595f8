name: ci
on: [push, pull_request]
jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with: {distribution: temurin, java-version: 25, cache: maven}
      - name: Select Maven 3.10, whichever version the runner has
        run: mvn --batch-mode org.apache.maven.plugins:maven-wrapper-plugin:3.3.4:wrapper -Dmaven=3.10.3
      - name: Install pgTAP
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends postgresql-16-pgtap
      - name: Validate the data, check for drift and test the SQL
        run: ./mvnw --batch-mode -Pci verify
