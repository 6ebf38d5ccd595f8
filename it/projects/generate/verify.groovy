import dev.stagecraft.it.Build

def build = new Build(binding.variables)

def files = build.texts('src/main/sql')
assert files.keySet().containsAll([
    'create.sql', 'populate.sql', 'drop.sql', 'entity_table_writes.json',
    'create/dq/dq_create.sql', 'create/dq/dq_currencies_artefact_create.sql',
    'create/refdata/refdata_publish_from_dq_create.sql',
    'drop/dq/dq_drop.sql', 'drop/dq/dq_currencies_artefact_drop.sql',
    'populate/dq/dq_artefact_types_populate.sql'])
assert build.file('target/stagecraft/stagecraft.schema.json').text.contains('"definitions"')

// A second build, from a repository that holds nothing but Stagecraft, touches no file and needs no database.
def written = files.keySet().collect { build.file("src/main/sql/$it") } + build.file('target/stagecraft/stagecraft.schema.json')
written*.setLastModified(1000)
build.copy(new File(localRepositoryPath, 'dev/stagecraft').path, 'repository/dev/stagecraft')
def log = build.withEnvironment('MAVEN_OPTS', '-Xlog:class+load,class+init:file=classes.txt')
    .passes('generate-sources', '-Dmaven.repo.local=' + build.file('repository'))
assert log.contains('up to date')
assert written.findAll { it.lastModified() != 1000 } == []
assert build.file('repository/org/freemarker').exists()
assert !build.file('repository/io/zonky').exists()
def loaded = build.file('classes.txt').readLines()
assert loaded.count { it.contains("Initializing 'dev/stagecraft/generate/Pipeline'") } == 1
// Maven reads the signatures of every goal's methods, which loads the types in them but runs none of their code.
def database = loaded.grep(~/.*(Initializing 'dev\/stagecraft\/database\/|org.postgresql.).*/)
assert database == []

// A build that finds all as the last one left it does no work. Any change to an input or an output ends that.
def untouched = 'as the last build left it'
build.passes('generate-sources')
assert build.passes('generate-sources').contains(untouched)
build.edit('src/main/sql/drop.sql', 'commit', 'COMMIT')
assert build.passes('generate-sources').contains('1 written')
build.write('src/main/rows.csv', 'iso_code,name\nEUR,Euro\n')
build.write('src/main/models/rows.yaml', 'dataset: rows\nentity: currency\nfile: ../rows.csv\n')
assert !build.passes('generate-sources').contains(untouched)
build.edit('src/main/rows.csv', 'Euro', 'EURO')
build.passes('generate-sources')
assert build.texts('src/main/sql/populate').values().any { it.contains('EURO') }

build.file('src/main/sql').deleteDir()
assert build.passes('generate-sources', 'stagecraft:check', '-Dstagecraft.skip').count('Skipped') == 2
assert !build.file('src/main/sql').exists()

def help = build.passes('stagecraft:help', '-Ddetail')
assert ['stagecraft:generate', 'stagecraft:check', 'stagecraft.entity', 'The folder of model files'].every(help::contains)
