import dev.stagecraft.it.Build
import java.nio.file.Files

def build = new Build(binding.variables)
def model = 'src/main/models/order.yaml'

def log = build.passes('stagecraft:rules', '-Dstagecraft.search=above zero')
assert log.contains('positive: {template: positive, columns: [a_column]}')
assert !log.contains('not_null')

// A file is replaced whole, so whoever holds the old one never sees half of the new.
def held = ['suggested-rules.yaml', 'suites/orders.json'].collect { name ->
    build.write("target/stagecraft/$name", 'old')
    Files.createLink(build.file("target/held-${new File(name).name}").toPath(), build.file("target/stagecraft/$name").toPath())
}
log = build.passes('stagecraft:suggest', '-Dstagecraft.dataset=orders', 'stagecraft:export')
assert log.contains("code_shape: {type: matches, column: code, pattern: '^[A-Z]+[0-9]+\$'}")
assert log.contains('tolerant is left out: its threshold is a count')
assert held.collect { Files.readString(it) } == ['old', 'old']

// What the two goals wrote works as it is: the suggestions in the model, and the suite beside it.
build.write('src/main/models/exported.json', build.file('target/stagecraft/suites/orders.json').text)
build.edit(model, 'rules:\n', 'suites: [exported.json]\n' + build.file('target/stagecraft/suggested-rules.yaml').text)
build.passes('stagecraft:validate', '-Dstagecraft.dataset=orders')

build.edit('src/main/models/orders.csv', 'A2,12.50', 'a2,0')
log = build.fails('stagecraft:validate', '-Dstagecraft.dataset=orders')
assert log.contains('code_shape') && log.contains('exported.total.be_between')
