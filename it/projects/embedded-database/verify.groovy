import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def dataset = '-Dstagecraft.dataset=iso.currencies'
def file = '-Dstagecraft.file=rows.csv'

assert !build.file('target/stagecraft/postgres-15').exists() : 'generate needs no database'

build.write('rows.csv', 'ISO Code;Name\nEUR;Euro\nGBP;Pound\n')
def log = build.passes('stagecraft:load', 'stagecraft:validate', 'stagecraft:publish', dataset, file)
assert log.contains("the file has no column 'minor_units'")
assert log.contains('Loaded 2 rows from rows.csv into iso.currencies')
assert log =~ /iso.currencies +2 +0 +0 +0 +0/

build.write('rows.csv', 'iso_code,name,minor_units\nEURO,Euro,1.5\n')
log = build.fails('stagecraft:load', dataset, file)
assert log.contains("rows.csv:2:1: iso_code: 'EURO'") && log.contains("rows.csv:2:3: minor_units: '1.5'")

build.write('rows.csv', 'iso_code,name,minor_units\nEUR,Euro,9\nGBP,Sterling,2\n')
log = build.fails('stagecraft:load', 'stagecraft:publish', dataset, file)
assert log =~ /few_units +critical +failed +1 +2/
assert log.contains('Nothing was published')
assert log =~ /Report: .*index.html/
assert build.file('target/stagecraft/report/failures.csv').text.contains('"rows.csv","2","2","few_units"')
assert build.file('target/stagecraft/report/junit.xml').text.contains('rows.csv:2: iso_code = EUR, minor_units = 9')
assert build.fails('stagecraft:validate', dataset).contains('1 rule would stop a publish')

// The staged and the published rows outlast a change of the model.
build.edit('src/main/models/currency.yaml', '  name: text\n', '  name: text\n  symbol: {type: text, nullable: true}\n')
log = build.passes('stagecraft:publish', dataset, '-Dstagecraft.dryRun', '-Dstagecraft.params=on_invalid=skip')
assert log =~ /iso.currencies +0 +1 +0 +0 +1/
assert log =~ /updated +GBP +name +Pound +Sterling/

build.write('umlaut.csv', 'iso_code,name\nCRC,Col\u00f3n\n')
assert build.fails('stagecraft:load', dataset, '-Dstagecraft.file=umlaut.csv', '-Dstagecraft.encoding=US-ASCII')
    .contains('the file is not US-ASCII')
assert build.fails('stagecraft:load', dataset, '-Dstagecraft.encoding=ansi').contains("'ansi' is unknown")

// What a script's unset variable leaves behind is never taken for the default.
assert build.fails('stagecraft:load', dataset, '-Dstagecraft.file=').contains('stagecraft.file is empty')
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.url=').contains('stagecraft.url is empty')
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.tenant=').contains('stagecraft.tenant is empty')
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.dryrun').contains('did you mean -Dstagecraft.dryRun?')
assert build.fails('stagecraft:publish', dataset, '-DdryRun').contains('did you mean -Dstagecraft.dryRun?')
assert build.fails('stagecraft:publish', dataset, '-Dstagcraft.dryRun').contains('did you mean -Dstagecraft.dryRun?')
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.tenantId=1').contains('Nothing reads the property stagecraft.tenantId')
def withProperties = { properties ->
    build.write('own.xml', build.file('pom.xml').text.replace('<build>', "<properties>$properties</properties><build>"))
}
withProperties('<stagecraft.dryrun>true</stagecraft.dryrun>')
assert build.fails('stagecraft:publish', '-f', 'own.xml', dataset).contains('did you mean -Dstagecraft.dryRun?')
withProperties('<stagecraft.file>${stagecraft.folder}/${file}.csv</stagecraft.file>')
assert build.passes('stagecraft:load', '-f', 'own.xml', dataset, '-Dstagecraft.folder=.', '-Dfile=rows').contains('Loaded 2 rows')
assert build.fails('stagecraft:apply', '-Dstagecraft.dryRun').contains('Only publish has a dry run')
build.write('fixed.xml', build.file('pom.xml').text.replace('<executions>', '<configuration><dryRun>false</dryRun></configuration><executions>'))
assert build.fails('stagecraft:publish', '-f', 'fixed.xml', dataset, '-Dstagecraft.dryRun').contains("prefers the POM's <dryRun>")
assert build.fails('stagecraft:publish', dataset, '-Dstagecraft.dryRun=yes').contains('takes true or false')

assert build.file('target/stagecraft/postgres-15/data/PG_VERSION').exists()
assert !build.file('target/stagecraft/postgres-15/data/postmaster.pid').exists() : 'the server has stopped'
