import dev.stagecraft.it.Build

def build = new Build(binding.variables)
build.write('src/main/models/intl.yaml', '''\
entity: INVOICE_LINE
component: BILLING
description: Größe in İzmir, 5 €
key: ID
columns: {ID: INTEGER, title: varchar(4000), price: {type: "numeric(10,2)", default: 1234.5}}
artefact: true
''')
build.passes('generate-sources')

def turkish = '-Duser.language=tr -Duser.country=TR -Dfile.encoding=ISO-8859-9 -Duser.timezone=Pacific/Kiritimati'
def german = '-Duser.language=de -Duser.country=DE -Dfile.encoding=windows-1252 -Duser.timezone=Europe/Berlin'
for (options in [turkish, german]) {
    assert build.withEnvironment('MAVEN_OPTS', options).passes('stagecraft:check').contains('up to date')
}
