const symbol = Symbol('tag'),
  create = key =>
    ({
      [key]: class {
        static own = 1
      },
    })[key]
log(create('Model').name, create('Model').own, create(symbol).name)
