import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def dataset = '-Dstagecraft.dataset=products'
def tenantA = '-Dstagecraft.tenant=11111111-1111-1111-1111-111111111111'
def tenantB = '-Dstagecraft.tenant=22222222-2222-2222-2222-222222222222'
def findLoadId = { String output -> (output =~ /Load id: (\S{36})/)[0][1] }
build.write('a.csv', 'sku,price\nA1,1\n')
build.write('b.csv', 'sku,price\nB1,1\nB2,2\n')
build.write('invalid.csv', 'sku,price\nA1,1\nX1,500\n')

// Each tenant has its own load, and a load id is refused for another tenant.
def loadA = findLoadId(build.passes('stagecraft:load', dataset, tenantA, '-Dstagecraft.file=a.csv'))
def log = build.passes('stagecraft:load', 'stagecraft:suggest', dataset, tenantB, '-Dstagecraft.file=b.csv')
def loadB = findLoadId(log)
assert log.contains("from 2 rows of the tenant's load (load $loadB from b.csv)")
assert build.fails('stagecraft:publish', dataset, tenantB, "-Dstagecraft.load=$loadA" as String).contains('another tenant')

// A refused file is reported, and the tenant's earlier load stays current.
log = build.fails('stagecraft:publish', dataset, tenantA, '-Dstagecraft.file=invalid.csv', '-Dstagecraft.encoding=windows-1252')
assert log.contains('invalid.csv:3') && log.contains('rolled back')
assert build.file('target/stagecraft/report/failures.csv').text.contains('X1')
log = build.passes('stagecraft:validate', 'stagecraft:publish', dataset, tenantA, "-Dstagecraft.load=$loadA" as String)
assert log.count("products: the tenant's load (load $loadA from a.csv)") == 2 && !log.contains(loadB)
assert log =~ /products +1 +0 +0 +0 +0/

assert build.fails('stagecraft:publish', dataset).contains('has a load of products, so the goal needs -Dstagecraft.tenant')
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.file=b.csv').contains('needs -Dstagecraft.tenant')
log = build.passes('stagecraft:publish', dataset, '-Dstagecraft.tenant=system', '-Dstagecraft.file=b.csv')
assert log =~ /products +2 +0 +0 +0 +0/ && log.contains('tenant ffffffff-')

// After a load in the same build, the file is not loaded again, and exactly that load is used.
log = build.passes('stagecraft:load', 'stagecraft:validate', dataset, '-Dstagecraft.file=a.csv')
assert log.count('Loaded 1 row') == 1 && log.contains("products: the shared rows (load ${findLoadId(log)} from a.csv)")
assert build.fails('stagecraft:publish', '-Dstagecraft.bundle=all', '-Dstagecraft.file=a.csv').contains('all is a bundle')

// An option must reach a goal of the build: one that is typed, or one whose phase is reached.
def writePom = { String configuration, String properties = '' ->
    build.write('own.xml', build.file('pom.xml').text
            .replace('</plugin>', "$configuration</plugin>")
            .replace('<build>', "<properties>$properties</properties><build>"))
}
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.rule=cheap')
        .contains('No goal of this build takes -Dstagecraft.rule. Remove it, or run a goal that does: validate.')
writePom('''<executions>
    <execution><id>early</id><phase>initialize</phase><goals><goal>apply</goal></goals></execution>
    <execution><id>late</id><phase>generate-sources</phase><goals><goal>validate</goal></goals></execution>
    </executions>''')
assert build.fails('-f', 'own.xml', 'initialize', dataset).contains('No goal of this build takes -Dstagecraft.dataset')
assert build.passes('-f', 'own.xml', 'generate-sources', dataset, tenantB).contains('from b.csv')

// A parameter that is configured but has no value is refused, and does not fall back to its default.
[
        '<tenant>${env.UNSET}</tenant>'                      : "The POM's <tenant> refers to \${env.UNSET}, which is not set",
        '<url>jdbc:postgresql://127.0.0.1/${env.UNSET}</url>': "The POM's <url> refers to \${env.UNSET}",
        '<dryRun>${env.EMPTY}</dryRun>'                      : "The POM's <dryRun> is empty",
].each { element, expected ->
    writePom("<configuration>$element</configuration>")
    assert build.withEnvironment('EMPTY', '').fails('-f', 'own.xml', 'stagecraft:publish', dataset).contains(expected)
}
writePom('', '<stagecraft.file>${env.UNSET}</stagecraft.file>')
assert build.fails('-f', 'own.xml', 'stagecraft:load', dataset).contains('stagecraft.file refers to ${env.UNSET}')

// An option of .mvn/maven.config applies to every build, so a goal need not take it.
build.write('.mvn/maven.config', '-Dstagecraft.postgresVersion=15.20.0\n')
assert build.passes('stagecraft:generate').contains('written')
