// Bundles src/main.ts into dist/main.js. In your own project, this is `require('rbundle')`.
const rbundle = require('../..')

rbundle.buildSync({
  absWorkingDir: __dirname,
  entryPoints: ['src/main.ts'],
  bundle: true,
  platform: 'node',
  sourcemap: true,
  outdir: 'dist',
  logLevel: 'info',
})
