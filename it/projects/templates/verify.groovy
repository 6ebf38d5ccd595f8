import dev.stagecraft.it.Build

def build = new Build(binding.variables)

def manual = new File(checkout, 'docs/how-to/custom-templates.md').readLines().join('\n')
assert build.texts('src/main/templates').values().every { manual.contains(it.readLines().join('\n')) }

def files = build.texts('src/main/sql')
assert files['create/dq/dq_currencies_artefact_create.sql'] =~
    /(?s)create table.*grant select on public.dq_currencies_artefact_tbl to stewards;/
assert files['docs/refdata_currencies.md'].endsWith('# currency\n\n- iso_code: text\n- name: text\n')

build.edit('src/main/templates/dictionary.ftl', 'column.name', 'column.nme')
assert build.fails('generate-sources').contains('dictionary.ftl:5:5: the template failed')
assert build.fails('generate-sources', '-Dstagecraft.templates=nowhere').contains('no templates folder')
assert build.texts('src/main/sql') == files

build.file('src/main/templates').deleteDir()
build.passes('generate-sources')
assert !build.file('src/main/sql/docs').exists()
assert !build.texts('src/main/sql').values().any { it.contains('stewards') }
