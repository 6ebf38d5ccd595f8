import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def table = 'create/dq/dq_currencies_artefact_create.sql'

// A CRLF checkout and a hand-written file are no drift.
build.texts('src/main/sql').each { path, text -> build.write("src/main/sql/$path", text.replace('\n', '\r\n')) }
build.write('src/main/sql/create/trading/mine.sql', 'select 1;')
build.passes('verify')

build.edit('src/main/models/refdata/currency.yaml', '  name: text', '  name: text\n  symbol: text')
build.file('src/main/models/trading/book.yaml').delete()
build.file('src/main/sql/drop.sql').delete()
def before = build.texts('src/main/sql')
def log = build.fails('stagecraft:check')
assert log =~ /stale +$table/
assert log =~ /missing +drop.sql/
assert log =~ /orphaned +create\/dq\/dq_books_artefact_create.sql/
assert log =~ /(?s)\+[^\n]*symbol.*To mend it, run: mvn generate-sources/
assert build.texts('src/main/sql') == before

// Here generate runs first and mends the files, and check must not pass because of it.
log = build.fails('verify')
assert log.contains('differed from the models when this build began')
assert log =~ /stale +$table/
def after = build.texts('src/main/sql')
assert after[table].contains('symbol')
assert after.keySet().grep(~/.*(book|trading).*/).toList() == ['create/trading/mine.sql']
assert build.passes('verify').contains('up to date')
