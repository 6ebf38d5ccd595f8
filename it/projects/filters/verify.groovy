import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def changedBy = { String... filters ->
    build.texts('src/main/sql').each { path, text -> build.write("src/main/sql/$path", text + 'edited\n') }
    build.passes('stagecraft:generate', *filters)
    build.texts('src/main/sql').findAll { !it.value.endsWith('edited\n') }.keySet()
}

def ofEntity = changedBy('-Dstagecraft.entity=book')
assert 'create/dq/dq_books_artefact_create.sql' in ofEntity
assert ofEntity.every { it.contains('books') }
assert build.passes('stagecraft:generate', '-Dstagecraft.entity=book') =~
    /(?s)outside the filters:.*stale +create.dq.dq_currencies_artefact_create.sql.*run: mvn stagecraft:generate\R/
build.passes('stagecraft:check', '-Dstagecraft.entity=book')
assert build.fails('stagecraft:check', '-Dstagecraft.component=refdata')
    .contains('run: mvn stagecraft:generate -Dstagecraft.component=refdata')

assert changedBy('-Dstagecraft.component=refdata,trading', '-Dstagecraft.archetype=artefact_drop') ==
    ['drop/dq/dq_books_artefact_drop.sql', 'drop/dq/dq_currencies_artefact_drop.sql'] as Set

assert build.fails('stagecraft:generate', '-Dstagecraft.entity=curency').contains("did you mean 'currency'?")

def models = 'src/main/models'
build.write("$models/trading/book.yaml", build.texts(models)['trading/book.yaml'] + 'plural: volumes\n')
build.write("$models/refdata/currency.yaml", build.texts(models)['refdata/currency.yaml'] + 'plural: monies\n')
assert build.passes('stagecraft:generate', '-Dstagecraft.entity=book').contains('orphaned outside the filters')
def left = build.texts('src/main/sql')
assert !left.any { path, text -> path.contains('books') || text.contains('books') }
assert 'create/dq/dq_currencies_artefact_create.sql' in left.keySet()
