// Builds the library into dist/, as ES modules and as CommonJS, each with its declarations.
import { build } from '../../index.js'

const options = {
  absWorkingDir: import.meta.dirname,
  entryPoints: ['src/index.ts'],
  outdir: 'dist',
  preserveModules: true,
  dts: true,
  packages: 'external',
  sourcemap: true,
  logLevel: 'info',
}

await Promise.all([
  build({ ...options, format: 'esm' }),
  build({ ...options, format: 'cjs', outExtension: { '.js': '.cjs' } }),
])
