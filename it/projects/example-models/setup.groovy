new dev.stagecraft.it.Build(binding.variables).copy('models/src', 'src')
