// A project with random contents, for comparing the builds of a context with fresh builds.
'use strict'

const toJson = JSON.stringify

/** Returns the observable parts of a build result or of a build failure. */
function summarizeResult({ errors, warnings, outputFiles, metafile }) {
  if (errors.length) return { errors, warnings }
  return { files: outputFiles.map(file => [file.path, file.text]), warnings, metafile }
}

/** Resolves to the summary of the promise `build`, whether it is fulfilled or rejected. */
const summarizeBuild = build => build.then(summarizeResult, summarizeResult)

/** Returns an object that maps each editable path to a generator of its contents. */
function createGenerators({ pick, nextInt, nextBoolean }) {
  const specifiers = [
    './a',
    './b',
    './a.js',
    './lib',
    './lib/c',
    './link',
    'p',
    'p/x',
    '@/c',
    '#d',
    './data.json',
    './s.module.css',
  ]
  const generateImport = () => {
    const specifier = toJson(pick(specifiers))
    return nextBoolean(0.15)
      ? `import ${specifier}`
      : pick([`try { f(require(${specifier})) } catch {}`, `import(${specifier}).catch(f)`])
  }
  const generateScript = () =>
    [
      generateImport(),
      generateImport(),
      `f(${nextInt(10)}, shim)`,
      pick(['', '', 'class A { x }; f(A)', 'export let e', '//# sourceMappingURL=a.map']),
      nextBoolean(0.02) ? '(' : '',
    ].join('\n')
  const scriptPaths = [
    'a.js',
    'a.ts',
    'a.tsx',
    'b.js',
    'b/index.js',
    'lib.ts',
    'lib/index.js',
    'lib/c.js',
    'lib/c.ts',
    'other/c.js',
  ]
  const leafPaths = ['p.js', 'p/index.js', 'p/m.js', 'p/x.js']
    .map(name => `node_modules/${name}`)
    .concat('parts/one.js', 'parts/two.js')
  return {
    ...Object.fromEntries(
      scriptPaths.map(name => [
        name,
        name.includes('/') ? () => `f(${nextInt(10)}); class A { x }; f(A)` : generateScript,
      ]),
    ),
    ...Object.fromEntries(leafPaths.map(name => [name, () => `f(${nextInt(10)}, this)`])),
    'data.json': () => `{ "a": ${nextInt(10)} }`,
    'a.map': () =>
      toJson({ version: 3, sources: ['a.src'], names: [], mappings: pick(['AAAA;AACA;AACA', 'AACA;AACA;AACA']) }),
    'a.src': () => `source ${nextInt(10)}`,
    's.module.css': () => `${pick(['', '@import "t.css";'])} .${pick('ab')} { top: ${nextInt(10)}px }`,
    't.css': () => `.${pick(['s_a', 's_b', 't'])} { top: ${nextInt(10)}px }`,
    link: () => ({ symlink: pick(['lib', 'b', 'b.js', 'gone']) }),
    'package.json': () =>
      toJson({
        type: pick(['module', undefined]),
        imports: { '#d': pick(['./a.js', './b.js']) },
        browser: pick([{}, { './b.js': false }]),
      }),
    'node_modules/p/package.json': () =>
      toJson({
        main: pick(['m.js', 'x.js']),
        module: pick(['m.js', undefined]),
        sideEffects: nextBoolean(0.5),
        exports: pick([undefined, './x.js']),
      }),
    'tsconfig.json': () =>
      toJson({
        extends: pick(['./base.json', undefined]),
        compilerOptions: { paths: { '@/*': [pick(['./lib/*', './other/*'])] } },
      }),
    'base.json': () => toJson({ compilerOptions: { target: pick(['es2020', 'es2022']), strict: nextBoolean(0.5) } }),
    'shim.js': () => pick(['export let shim = 1', 'export let shim = 2', 'export let none = 1']),
    'main.js': () =>
      `${specifiers
        .map(name => `try { f(require(${toJson(name)})) } catch {}\n`)
        .filter(() => nextBoolean(0.7))
        .join('')}f(require("./parts/" + f()))`,
  }
}

/** Returns generated contents for every path of `generators`. `main.js` is the entry point and `shim.js` is injected. */
function generateFiles(generators) {
  return {
    'parts/keep.js': '',
    ...Object.fromEntries(Object.entries(generators).map(([name, generate]) => [name, generate()])),
  }
}

module.exports = { createGenerators, generateFiles, summarizeBuild, summarizeResult }
