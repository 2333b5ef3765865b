// Builds a page that loads its chart on demand, as plain scripts. Open index.html afterwards.
'use strict'

require('../..').build({
  absWorkingDir: __dirname,
  entryPoints: ['src/main.js'],
  bundle: true,
  format: 'iife',
  splitting: true,
  outdir: 'dist',
  logLevel: 'info',
})
