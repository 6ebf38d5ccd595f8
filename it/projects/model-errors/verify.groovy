import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def currency = 'src/main/models/refdata/currency.yaml'
def before = build.texts('src/main/sql')

build.edit(currency, '  name: text', '  name: {type: text, nulable: true}')
build.write('src/main/models/book.yaml', 'entity: book\ncomponent: trading\nkey: nam\ncolumns: {name: text}\n')
def log = build.fails('generate-sources')
assert log.contains("refdata/currency.yaml:6:22: unknown key 'nulable'")
assert log =~ /(?m)^(\S+ +)name: \{type: text, nulable: true\}\R\1 {19}\^{7}$/
assert log.contains("did you mean 'nullable'?")
assert log.contains("book.yaml:3:6: unknown column 'nam'")
assert build.texts('src/main/sql') == before

// With the models mended, a hand-written file at a generated path still stops everything.
build.edit(currency, 'nulable', 'nullable')
build.edit('src/main/models/book.yaml', 'key: nam', 'key: name')
build.write('src/main/sql/create.sql', 'select 1;')
assert build.fails('generate-sources').contains('counts as hand-written')
assert build.texts('src/main/sql') == before + ['create.sql': 'select 1;']

assert build.fails('generate-sources', '-Dstagecraft.models=src/modles').contains('modles')
