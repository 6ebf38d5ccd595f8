import dev.stagecraft.it.Build

def build = new Build(binding.variables)
def rows = ['countries', 'currencies', 'country_currencies', 'subdivisions'].collectEntries {
    [it, String.format(Locale.ROOT, '%,d', build.file("src/main/models/refdata/${it}.csv").readLines().size() - 1)]
}

// The embedded database is made by create.sql and populate.sql. The columns are inserted, updated and skipped.
def first = build.passes('stagecraft:publish', '-Dstagecraft.bundle=base')
def second = build.passes('stagecraft:publish', '-Dstagecraft.bundle=base')
for (dataset in rows) {
    assert first =~ /iso.$dataset.key +$dataset.value +0 +0 /
    assert second =~ /iso.$dataset.key +0 +0 +$dataset.value /
}
