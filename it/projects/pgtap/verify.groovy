import dev.stagecraft.it.Build

def build = new Build(binding.variables)

assert build.fails('stagecraft:test').contains('No test was found')

build.write('src/test/sql/note_test.sql', "select plan(1); select has_table('desk_notes_tbl'); select * from finish();")
assert build.passes('stagecraft:test').contains('1 assertion passed in 1 file')

build.edit('src/test/sql/note_test.sql', 'has_table', 'hasnt_table')
def log = build.fails('stagecraft:test')
assert log.contains('note_test.sql') && log.contains('not ok 1')

assert build.fails('stagecraft:test', '-Dstagecraft.pgtap=absent.sql').contains('absent.sql')
