console.log([
  require.main === module,
  module != require.main,
  process.mainModule == module,
  require.main?.filename === __filename,
  !module.parent,
  module.parent === null,
])
require('./dependency.cjs')
