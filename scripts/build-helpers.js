// Builds `rbundle/helpers` for `require`, from the ES modules that `import` gets. It needs the addon.
'use strict'

const path = require('node:path')

require('../index.js').buildSync({
  absWorkingDir: path.join(__dirname, '..'),
  entryPoints: ['src/runtime/index.js'],
  outfile: 'src/runtime/index.cjs',
  bundle: true,
  format: 'cjs',
  target: 'es5',
})
