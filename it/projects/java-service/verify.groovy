import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def depend = { String group, String artifact, String version, String more = '' ->
    build.edit('pom.xml', '<!-- test dependencies -->', """<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId>
        <version>$version</version><scope>test</scope>$more</dependency><!-- test dependencies -->""")
}

// With no JUnit, the generated tests are left out.
assert build.file('target/classes/com/example/data/trading/TradingPublishHandler.class').exists()
assert !build.file('target/test-classes/com').exists()

// With no database, they are skipped.
depend('org.junit.jupiter', 'junit-jupiter', '6.1.3')
build.copy(build.file('later').path, 'src/test/java')
assert build.passes('test') =~ /Tests run: (2\d), Failures: 0, Errors: 0, Skipped: \1/

// With embedded-postgres, they run. As root that library needs user namespaces, which a container may forbid.
if (System.getProperty('user.name') == 'root' && ['sh', '-c', 'unshare -U true'].execute().waitFor() != 0) {
    println 'Skipped: embedded-postgres cannot start as root here'
    return true
}
def arm = System.getProperty('os.arch') == 'aarch64'
def system = ['Linux': 'linux', 'Mac OS X': 'darwin'].getOrDefault(System.getProperty('os.name'), 'windows')
depend('io.zonky.test', 'embedded-postgres', '2.2.3',
        '<exclusions><exclusion><groupId>io.zonky.test.postgres</groupId><artifactId>*</artifactId></exclusion></exclusions>')
depend('io.zonky.test.postgres', "embedded-postgres-binaries-$system-${arm ? 'arm64v8' : 'amd64'}", '15.20.0')
def log = build.passes('test')
assert log =~ /Tests run: 2\d, Failures: 0, Errors: 0, Skipped: 0, .* com.example.data.trading.BookPublishTest/
assert log =~ /Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, .* com.example.OnboardingTest/
