new dev.stagecraft.it.Build(binding.variables).copy('models/src/main/models', 'src/main/models')
