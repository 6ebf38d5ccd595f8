import dev.stagecraft.it.Build

def build = new Build(binding.variables)

assert !build.firstLog().contains('thread-safe')
def fromRoot = build.texts('first/src/main/sql')
assert 'create.sql' in fromRoot.keySet()
assert build.texts('second/database') == fromRoot
assert ['src', 'database', 'plain/src'].every { !build.file(it).exists() }

build.file('first/src/main/sql').deleteDir()
build.inside('first').passes('generate-sources')
assert build.texts('first/src/main/sql') == fromRoot
assert build.passes('-T2', 'stagecraft:check').count('up to date') == 2

build.write('second/src/main/models/iso.yaml', '{dataset: iso, entity: currency, file: iso.csv}')
build.write('second/src/main/models/iso.csv', 'iso_code,name\nEUR,Euro\n')
def log = build.passes('stagecraft:publish', '-Dstagecraft.dataset=iso')
assert log.count('Published iso') == 1 && log.count('another module declares iso') == 1
assert build.fails('stagecraft:publish', '-Dstagecraft.dataset=isa').contains("No module's models declare 'isa'")

assert build.file('second/target/stagecraft/report/junit.xml').exists()
build.fails('stagecraft:publish', '-Dstagecraft.dataset=iso', '-Dstagecraft.tenant=nobody')
assert !build.file('second/target/stagecraft/report/junit.xml').exists() : 'the last report is not taken for this one'
