console.log(greet(), config.name)
