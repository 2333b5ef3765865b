// `node workload.js <package> <corpus>` uses each of rbundle's interfaces on the packages in the corpus.
// What is left out here is compiled for size, not for speed.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

const [packageDirectory, corpus] = process.argv.slice(2)
/** @type {typeof import('../index.js')} */
const rbundle = require(packageDirectory)

/** @typedef {import('../index.js').BuildOptions} BuildOptions */

/** Sources are copied out of node_modules, so that they are compiled as a project's own. */
const SOURCES = { rxjs: 'rxjs/src', zod: 'zod/src', blueprint: '@blueprintjs/core/src', admin: 'ra-core/src' }
for (const [name, directory] of Object.entries(SOURCES)) {
  fs.cpSync(path.join(corpus, 'node_modules', directory), path.join(corpus, name), { recursive: true })
}

/** @type {(contents: string) => BuildOptions} */
const createStdinOptions = contents => ({ stdin: { contents, resolveDir: corpus } })
/** @type {(names: string[]) => BuildOptions} */
const createReexportOptions = names =>
  createStdinOptions(names.map((name, index) => `export * as p${index} from '${name}'\n`).join(''))

const sourceOptions = {
  packages: /** @type {const} */ ('external'),
  tsconfigRaw: { compilerOptions: { jsx: /** @type {const} */ ('react-jsx') } },
}
const libraries = createReexportOptions(['d3', 'ramda', 'rxjs', 'zod'])
const app = { ...createReexportOptions(['./blueprint', './admin']), ...sourceOptions }

/** @type {BuildOptions[]} */
const PROJECTS = [
  libraries,
  app,
  { ...createReexportOptions(['./rxjs', './zod', './zod/v3', './zod/mini']), ...sourceOptions },
  {
    ...createReexportOptions(['core-js/stable', 'ajv', 'vue/dist/vue.global.js', 'prettier/index.mjs']),
    platform: 'node',
    format: 'cjs',
  },
  { entryPoints: ['d3', 'd3-geo', 'd3-scale', 'ramda', 'rxjs', 'rxjs/operators', 'vue'], splitting: true },
  createStdinOptions(
    "import 'bulma/css/bulma.css'; import '@picocss/pico/css/pico.css'; import '@blueprintjs/core/lib/css/blueprint.css'",
  ),
]

/** @type {BuildOptions} */
const common = { absWorkingDir: corpus, bundle: true, format: 'esm', outdir: 'out', logLevel: 'error' }

/** @type {import('../index.js').Plugin} */
const observer = {
  name: 'observer',
  setup(build) {
    build.onResolve({ filter: /./ }, () => undefined)
    build.onLoad({ filter: /\.tsx?$/ }, ({ path }) => ({ contents: fs.readFileSync(path), loader: 'default' }))
  },
}

async function main() {
  for (const project of PROJECTS) {
    await rbundle.build({ ...common, ...project })
    await rbundle.build({ ...common, ...project, minify: true, sourcemap: true })
  }
  await rbundle.build({
    ...common,
    ...app,
    plugins: [observer],
    metafile: true,
    sourcemap: true,
    write: false,
    target: 'es2017',
  })
  await rbundle.build({ ...common, ...app, target: 'es5', format: 'iife' })
  await rbundle.build({ ...common, ...PROJECTS[5], target: ['chrome90', 'safari14'] })

  const context = await rbundle.context({ ...common, ...libraries })
  for (let round = 0; round < 6; round++) await context.rebuild()
  await context.dispose()

  for (const name of fs.readdirSync(path.join(corpus, 'blueprint'), { recursive: true, encoding: 'utf8' })) {
    if (!/\.tsx?$/.test(name)) continue
    const code = fs.readFileSync(path.join(corpus, 'blueprint', name), 'utf8')
    const options = { loader: /** @type {const} */ ('default'), sourcefile: name }
    rbundle.transformSync(code, { ...options, sourcemap: true })
    await rbundle.transform(code, { ...options, sourcemap: 'inline', format: 'cjs', jest: true })
  }
}

main()
