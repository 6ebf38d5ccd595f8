import dev.stagecraft.it.Build
import dev.stagecraft.it.Tutorial

def build = Tutorial.follow("$checkout/docs/tutorial.md", new Build(binding.variables))
assert build.file('.gitignore').exists() && build.file('.mvn/jvm.config').exists()
assert build.file('.github/workflows/ci.yml').text.contains('-Pci verify')

if (Boolean.getBoolean('stagecraft.requirePgTap')) {
    build.passes('-Pci', 'verify')
}
build.edit('src/main/models/refdata/currency.yaml', 'max: 4', 'max: 3')
assert build.fails('-Pci', 'verify').contains('differed from the models')
