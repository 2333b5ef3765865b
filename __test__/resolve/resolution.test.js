// Module resolution: files, packages, externals, tsconfig paths and entry points.
'use strict'

const { pathToFileURL } = require('node:url')
const { buildAndRun, getErrors, createProject, createRandom, rbundle } = require('../support/index.js')

const toJson = JSON.stringify
/** Returns a module for each of `names`, which logs its own path. */
const createLoggingModules = (...names) => Object.fromEntries(names.map(name => [name, `console.log(${toJson(name)})`]))
const createImports = (...specifiers) => specifiers.map(specifier => `import ${toJson(specifier)}\n`).join('')

/** Returns the resolved path of each import in the first of `files`, from the metafile. */
async function resolveImports(files, options) {
  const { metafile } = await createProject(files).build({
    write: false,
    metafile: true,
    outdir: 'out',
    format: 'esm',
    ...options,
  })
  return metafile.inputs[Object.keys(files)[0]].imports.map(({ path, external }) =>
    external ? `external ${path}` : path,
  )
}

const getBuildErrors = async (files, options) => getErrors(createProject(files).build({ write: false, ...options }))

describe('files', () => {
  test('extensions, index files and TypeScript sources are found in order', async () => {
    const files = {
      'main.js': createImports('./a', './b', './b/', './c.js', './d.mjs', './e.js', '.'),
      ...createLoggingModules('a.js', 'a.ts', 'b.js', 'b/index.tsx', 'c.ts', 'd.mts', 'e.js', 'e.ts', 'index.js'),
    }
    expect(await resolveImports(files)).toEqual(['a.ts', 'b.js', 'b/index.tsx', 'c.ts', 'd.mts', 'e.js', 'index.js'])
  })

  test('inside node_modules, JavaScript comes before TypeScript', async () => {
    const files = {
      'main.js': createImports('p/a'),
      ...createLoggingModules('node_modules/p/a.ts', 'node_modules/p/a.js'),
    }
    expect(await resolveImports(files)).toEqual(['node_modules/p/a.js'])
  })

  test('resolveExtensions sets the order', async () => {
    const files = { 'main.js': createImports('./a'), ...createLoggingModules('a.js', 'a.web.js') }
    expect(await resolveImports(files, { resolveExtensions: ['.web.js', '.js'] })).toEqual(['a.web.js'])
  })

  test('a query or hash creates a separate module, unless it is part of the file name', async () => {
    const files = {
      'main.js': createImports('./a.js?x', './a.js#y', './c#.js'),
      ...createLoggingModules('a.js', 'c#.js'),
    }
    expect(await resolveImports(files)).toEqual(['a.js?x', 'a.js#y', 'c#.js'])
  })

  test('a specifier may be a URL, as in Node', async () => {
    const project = createProject({ 'main.js': '', ...createLoggingModules('a b.js', 'c d.js') })
    project.writeFiles({ 'main.js': createImports('./a%20b.js', pathToFileURL(project.resolvePath('c d.js')).href) })
    await project.build({ outfile: 'out.cjs' })
    expect(project.runFile('out.cjs')).toBe('a b.js\nc d.js\n')
  })

  test('a symlinked file is one module, and its imports resolve from its real path', async () => {
    const files = {
      'main.js': createImports('./link/a', './real/lib/a', './b.js'),
      'real/lib/a.js': createImports('../dep'),
      link: { symlink: 'real/lib' },
      'b.js': { symlink: 'real/lib/a.js' },
      ...createLoggingModules('real/dep.js', 'dep.js'),
    }
    expect(await buildAndRun(files)).toBe('real/dep.js\n')
    expect(await buildAndRun({ ...files, 'main.js': createImports('./link/a') }, { preserveSymlinks: true })).toBe(
      'dep.js\n',
    )
  })

  test('resolution is the same before and after the directory listing is cached', async () => {
    const names = Array.from({ length: 60 }, (_, index) => `lib/m${index}`)
    const files = {
      'main.js': createImports(...names.map(name => `./${name}`)),
      ...createLoggingModules(...names.map(name => `${name}.js`)),
    }
    expect(await resolveImports(files)).toEqual(names.map(name => `${name}.js`))
  })
})

describe('packages', () => {
  const dualPackage = {
    'node_modules/p/package.json': toJson({ main: 'main.js', module: 'module.js' }),
    ...createLoggingModules('node_modules/p/main.js', 'node_modules/p/module.js'),
  }

  test.each([
    [{ platform: 'browser' }, 'module'],
    [{ platform: 'node' }, 'main'],
    [{ platform: 'neutral', mainFields: ['module'] }, 'module'],
  ])('main fields with %j', async (options, file) => {
    expect(await resolveImports({ 'main.js': createImports('p'), ...dualPackage }, options)).toEqual([
      `node_modules/p/${file}.js`,
    ])
  })

  test('the nearest node_modules takes precedence, and nodePaths are searched last', async () => {
    const files = {
      'a/main.js': createImports('p', '@s/q/x', 'r'),
      ...createLoggingModules(
        'a/node_modules/p/index.js',
        'node_modules/p/index.js',
        'node_modules/@s/q/x.js',
        'more/r.js',
        'more/p.js',
      ),
    }
    expect(await resolveImports(files, { nodePaths: ['more'] })).toEqual([
      'a/node_modules/p/index.js',
      'node_modules/@s/q/x.js',
      'more/r.js',
    ])
  })

  test('conditions follow the platform, the kind of import and the option', async () => {
    const branches = ['worker', 'browser', 'module', 'require', 'default']
    const files = {
      'main.js': 'import "p"; require("p")',
      'node_modules/p/package.json': toJson({
        exports: Object.fromEntries(branches.map(name => [name, `./${name}.js`])),
      }),
      ...createLoggingModules(...branches.map(name => `node_modules/p/${name}.js`)),
    }
    const getChosenConditions = async options =>
      (await resolveImports(files, options)).map(path => /(\w+)\.js$/.exec(path)[1])
    expect(await getChosenConditions({})).toEqual(['browser', 'browser'])
    expect(await getChosenConditions({ platform: 'node' })).toEqual(['module', 'module'])
    expect(await getChosenConditions({ platform: 'node', conditions: [] })).toEqual(['default', 'require'])
    expect(await getChosenConditions({ conditions: ['worker'] })).toEqual(['worker', 'worker'])
  })

  test('`module-sync` is a condition for Node, whatever `conditions` lists', async () => {
    const files = {
      'main.js': 'import "p"; require("p")',
      'node_modules/p/package.json': toJson({ exports: { 'module-sync': './sync.mjs', default: './default.js' } }),
      ...createLoggingModules('node_modules/p/sync.mjs', 'node_modules/p/default.js'),
    }
    for (const conditions of [undefined, ['custom']]) {
      expect(await resolveImports(files, { platform: 'node', conditions })).toEqual(
        Array(2).fill('node_modules/p/sync.mjs'),
      )
    }
    expect(await resolveImports(files)).toEqual(Array(2).fill('node_modules/p/default.js'))
  })

  test('`require` tries a file in node_modules before the directory, unless that has `exports`', async () => {
    const files = {
      'main.js': 'import "p"; require("p"); require("p/"); require("q")',
      'node_modules/q/package.json': toJson({ exports: './index.js' }),
      ...createLoggingModules(
        'node_modules/p.js',
        'node_modules/p/index.js',
        'node_modules/q.js',
        'node_modules/q/index.js',
      ),
    }
    expect(await resolveImports(files)).toEqual(
      ['p/index.js', 'p.js', 'p/index.js', 'q/index.js'].map(name => `node_modules/${name}`),
    )
  })

  test('a package resolves its own name, and `imports` entries', async () => {
    const files = {
      'main.js': createImports('self/x', '#lib/y.js', '#dep', '#fs'),
      'package.json': toJson({
        name: 'self',
        exports: { './x': './x.js' },
        imports: { '#lib/*': './lib/*', '#dep': 'p', '#fs': 'fs' },
      }),
      ...createLoggingModules('x.js', 'lib/y.ts', 'node_modules/p/index.js'),
    }
    expect(await resolveImports(files, { platform: 'node' })).toEqual([
      'x.js',
      'lib/y.ts',
      'node_modules/p/index.js',
      'external fs',
    ])
  })

  test('random `exports` maps resolve as they do in Node', async () => {
    const { pick, nextBoolean, nextInt } = createRandom(7)
    const sources = ['a.js', 'b.js', 'x/a.js', 'x/b.js', 'y/a.js', 'y/x/a.js']
    const subpaths = ['', '/a', '/a.js', '/b.js', '/x/a', '/x/a.js', '/x/b.js', '/y/x/a.js', '/x/../a.js']
    const generateTarget = depth =>
      depth > 0 && nextBoolean(0.4)
        ? nextBoolean(0.5)
          ? Array.from({ length: nextInt(3) }, () => generateTarget(depth - 1))
          : Object.fromEntries(
              Array.from({ length: nextInt(3) }, () => [
                pick(['node', 'require', 'import', 'x', 'default']),
                generateTarget(depth - 1),
              ]),
            )
        : pick(['./a.js', './x/b.js', './*', './*.js', './x/*', './y/*.js', './y/*', 'a.js', '../a.js', './x', null])
    const files = {}
    const specifiers = []
    for (let index = 0; index < 150; index++) {
      const keys = Array.from({ length: 1 + nextInt(5) }, () =>
        pick(['.', './a', './*', './*.js', './x/*', './x/*.js', './x/a.js', './y/*']),
      )
      files[`node_modules/p${index}/package.json`] = toJson({
        exports: Object.fromEntries(keys.map(key => [key, generateTarget(2)])),
      })
      for (const source of sources) files[`node_modules/p${index}/${source}`] = `module.exports = ${toJson(source)}`
      specifiers.push(...subpaths.map(subpath => `p${index}${subpath}`))
    }
    const createGuardedRequire = specifier =>
      `try { console.log(${toJson(specifier)}, require(${toJson(specifier)})) } catch { console.log("none") }\n`
    const main = { 'main.js': specifiers.map(createGuardedRequire).join('') }
    const project = createProject({ ...main, ...files })
    await project.build({ platform: 'node', outfile: 'out.cjs' })
    const expected = project.runFile('main.js')
    require('node:fs').rmSync(project.resolvePath('node_modules'), { recursive: true })
    expect(project.runFile('out.cjs')).toBe(expected)
    expect(expected.split('\n').filter(line => line.startsWith('p')).length).toBeGreaterThan(100)
  })

  test('an `exports` failure has a note at the field', async () => {
    const [error] = await getBuildErrors({
      'main.js': createImports('p/c'),
      'node_modules/p/package.json': '{\n"exports": {\n"./c": { "worker": "./c.js" } } }',
    })
    expect(error.text).toBe('Could not resolve "p/c"')
    expect(error.location).toMatchObject({ file: 'main.js', line: 1, column: 7, length: 5 })
    expect(error.notes[0]).toMatchObject({
      text: 'The path "./c" is not currently exported by package "p":',
      location: { file: 'node_modules/p/package.json', line: 3 },
    })
    expect(error.notes[2].text).toMatch('Consider enabling the "worker" condition')
  })

  test('sideEffects drops unused modules, and warns about a bare import', async () => {
    const project = createProject({
      'main.js': 'import { a } from "p/a"; import "p/lib/setup"; import "p/b"',
      'node_modules/p/package.json': toJson({ sideEffects: ['setup.js'] }),
      'node_modules/p/a.js': 'console.log("a"); export let a',
      ...createLoggingModules('node_modules/p/lib/setup.js', 'node_modules/p/b.js'),
    })
    const { warnings } = await project.build({ outfile: 'out.cjs' })
    expect(project.runFile('out.cjs')).toBe('node_modules/p/lib/setup.js\n')
    expect(warnings.map(warning => warning.id)).toEqual(['ignored-bare-import'])
    await project.build({ outfile: 'out.cjs', ignoreAnnotations: true })
    expect(project.runFile('out.cjs')).toBe('a\nnode_modules/p/lib/setup.js\nnode_modules/p/b.js\n')
  })

  test("Yarn Plug'n'Play packages are read from zip files, through virtual paths too", async () => {
    const createPackageEntry = (packageLocation, ...packageDependencies) => ({ packageLocation, packageDependencies })
    const packageRegistryData = [
      [null, [[null, createPackageEntry('./', ['p', 'virtual:1'])]]],
      [
        'p',
        [['virtual:1', createPackageEntry('./.yarn/__virtual__/p-1/0/cache/p.zip/node_modules/p/', ['q', 'npm:1'])]],
      ],
      ['q', [['npm:1', createPackageEntry('./.yarn/unplugged/q/')]]],
    ]
    const files = {
      'main.js': createImports('p'),
      '.pnp.cjs': `const RAW_RUNTIME_STATE =\n'${toJson({ packageRegistryData })}';`,
      '.yarn/cache/p.zip': createZipArchive({
        'node_modules/p/package.json': toJson({ main: 'lib' }),
        'node_modules/p/lib/index.js': 'import "q"',
      }),
      ...createLoggingModules('.yarn/unplugged/q/index.js'),
    }
    expect(await buildAndRun(files)).toBe('.yarn/unplugged/q/index.js\n')
    const [error] = await getBuildErrors({ ...files, 'main.js': createImports('q') })
    expect(error.notes[0].text).toMatch("isn't declared in")
  })
})

/** Returns a zip archive of `files`, without compression or checksums. */
function createZipArchive(files) {
  const encodeFields = (...pairs) =>
    pairs.map(([size, value]) =>
      Buffer.from(Array.from({ length: size }, (_, byteIndex) => (byteIndex < 4 ? value >>> (8 * byteIndex) : 0))),
    )
  let [entries, directory] = [Buffer.alloc(0), Buffer.alloc(0)]
  for (const [name, text] of Object.entries(files)) {
    const sizes = [
      [4, text.length],
      [4, text.length],
      [2, name.length],
    ]
    directory = Buffer.concat([
      directory,
      ...encodeFields([4, 0x02014b50], [16, 0], ...sizes, [12, 0], [4, entries.length]),
      Buffer.from(name),
    ])
    entries = Buffer.concat([
      entries,
      ...encodeFields([4, 0x04034b50], [14, 0], ...sizes, [2, 0]),
      Buffer.from(name + text),
    ])
  }
  const count = [2, Object.keys(files).length]
  return Buffer.concat([
    entries,
    directory,
    ...encodeFields([4, 0x06054b50], [4, 0], count, count, [4, directory.length], [4, entries.length], [2, 0]),
  ])
}

describe('externals and aliases', () => {
  test('packages, patterns, files and URLs stay external', async () => {
    const files = {
      'src/main.js': createImports('p/sub', './a.png', './b', 'https://example.com/c.js'),
      ...createLoggingModules('src/b.js'),
    }
    expect(await resolveImports(files, { external: ['p', '*.png', './src/b.js'] })).toEqual(
      ['p/sub', './a.png', '../src/b.js', 'https://example.com/c.js'].map(path => `external ${path}`),
    )
  })

  test("packages: 'external' still follows aliases, tsconfig paths and `imports`", async () => {
    const files = {
      'main.js': createImports('p', 'old/x', '@/a', '#b'),
      'tsconfig.json': toJson({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }),
      'package.json': toJson({ imports: { '#b': './b.js' } }),
      ...createLoggingModules('src/a.js', 'b.js'),
    }
    expect(await resolveImports(files, { packages: 'external', alias: { old: 'new' } })).toEqual([
      'external p',
      'external new/x',
      'src/a.js',
      'b.js',
    ])
  })

  test('the longest alias takes precedence, and is resolved from the working directory', async () => {
    const files = { 'src/main.js': createImports('a/x', 'a/b/x'), ...createLoggingModules('one/x.js', 'two/x.js') }
    expect(await resolveImports(files, { alias: { a: './one', 'a/b': './two' } })).toEqual(['one/x.js', 'two/x.js'])
  })

  test('the note of an unresolved import suggests a fix', async () => {
    const errors = await getBuildErrors({ 'main.js': createImports('fs', 'b.js', 'gone'), 'b.js': '' })
    expect(errors.map(error => error.notes[0].text)).toEqual([
      expect.stringContaining('is built into node'),
      expect.stringContaining('Use the relative path "./b.js"'),
      expect.stringContaining('mark the path "gone" as external'),
    ])
  })
})

describe('tsconfig', () => {
  test('paths match the longest prefix and try substitutions in order, before baseUrl', async () => {
    const paths = { '@/*': ['gone/*', 'lib/*'], '@/ui/*': ['widgets/*'], exact: ['types.d.ts', 'lib/a'] }
    const files = {
      'main.ts': createImports('@/a', '@/ui/b', 'exact', 'lib/a'),
      'tsconfig.json': toJson({ compilerOptions: { baseUrl: 'src', paths } }),
      ...createLoggingModules('src/lib/a.ts', 'src/widgets/b.ts', 'src/types.d.ts'),
    }
    expect(await resolveImports(files)).toEqual(['src/lib/a.ts', 'src/widgets/b.ts', 'src/lib/a.ts', 'src/lib/a.ts'])
  })

  test('each file uses its nearest tsconfig, except in node_modules', async () => {
    const fields = 'class A { x?: number }; console.log("x" in new A); export {}'
    const files = {
      'main.ts': createImports('./old/a', './a', 'p'),
      'tsconfig.json': toJson({ compilerOptions: { target: 'ES2020', useDefineForClassFields: true } }),
      'old/tsconfig.json': toJson({ compilerOptions: { target: 'ES2020' } }),
      'node_modules/p/tsconfig.json': toJson({ compilerOptions: { target: 'ES2020' } }),
      'old/a.ts': fields,
      'a.ts': fields,
      'node_modules/p/index.ts': fields,
    }
    expect(await buildAndRun(files)).toBe('false\ntrue\ntrue\n')
    expect(await buildAndRun(files, { tsconfig: 'old/tsconfig.json' })).toBe('false\nfalse\ntrue\n')
    expect(await buildAndRun(files, { tsconfigRaw: {} })).toBe('true\ntrue\ntrue\n')
  })

  test('invalid fields are located warnings', async () => {
    const tsconfig =
      '{\n"extends": ["./tsconfig.json", "gone"],\n"compilerOptions": { "target": "ES1" },\n"strict": true }'
    const { warnings } = await createProject({ 'main.ts': '', 'tsconfig.json': tsconfig }).build({ write: false })
    expect(warnings.map(({ text, location }) => `${location.line}: ${text}`)).toEqual([
      '2: Base config file "./tsconfig.json" forms cycle',
      '2: Cannot find base config file "gone"',
      '3: Unrecognized target environment "ES1"',
      '4: Expected the "strict" option to be nested inside a "compilerOptions" object',
    ])
  })
})

describe('entry points', () => {
  const files = createLoggingModules(
    'src/a.js',
    'src/pages/b.ts',
    'src/pages/deep/c.ts',
    'other/d.js',
    'node_modules/p/index.js',
  )
  async function listOutputs(options) {
    const project = createProject(files)
    const { outputFiles } = await project.build({ write: false, outdir: 'out', ...options })
    return outputFiles.map(file => file.path.slice(project.resolvePath('out/').length).replaceAll('\\', '/'))
  }

  test.each([
    [{ entryPoints: ['src/a.js', './src/pages/b'] }, ['a.js', 'pages/b.js']],
    [{ entryPoints: ['src/pages/*.ts'] }, ['b.js']],
    [{ entryPoints: ['src/**/*.ts'], outbase: '.' }, ['src/pages/b.js', 'src/pages/deep/c.js']],
    [{ entryPoints: ['other/d.js'], outbase: 'src' }, ['_.._/other/d.js']],
    [{ entryPoints: { 'x/y.z': 'src/a.js' } }, ['x/y.z.js']],
    [{ entryPoints: ['p'], stdin: { contents: '' } }, ['stdin.js', 'p.js']],
  ])('%j', async (options, expected) => expect(await listOutputs(options)).toEqual(expected))

  test('stdin imports from its resolveDir', async () => {
    expect(await buildAndRun(files, { stdin: { contents: 'import "./a"', resolveDir: 'src' } })).toBe('src/a.js\n')
  })

  test('an injected file is part of the output without bundling too', async () => {
    const text = await createProject({
      'main.js': 'const found = shim',
      'shim.js': 'export let shim = 7',
    }).buildToString({
      bundle: false,
      inject: ['shim.js'],
    })
    expect(new Function(`${text}; return found`)()).toBe(7)
  })

  test('a missing entry point is an error', async () => {
    const errors = await getErrors(
      rbundle.build(createProject().createOptions({ entryPoints: ['gone.js', 'gone/*.js'], outdir: 'out' })),
    )
    expect(errors.map(error => error.text)).toEqual(['Could not resolve "gone.js"', 'Could not resolve "gone/*.js"'])
  })
})

describe('computed paths', () => {
  const locales = {
    'locales/en.js': 'module.exports = "en"',
    'locales/more/fr.json': '"fr"',
    'locales/loop': { symlink: '.' },
  }

  test('require finds each file that the pattern matches, with or without its extension', async () => {
    const main = `for (const name of ["en.js", "en", "more/fr", "de"])
      try { console.log(require("./locales/" + name)) } catch (error) { console.log(error.message) }`
    expect(await buildAndRun({ 'main.js': main, ...locales })).toBe(
      'en\nen\nfr\nModule not found in bundle: ./locales/de\n',
    )
  })

  test('import() rejects for a path that is not in the bundle', async () => {
    const main =
      'const load = name => import(`./locales/${name}.js`); load("en").then(m => console.log(m.default)).then(() => load("de")).catch(e => console.log(e.message))'
    expect(await buildAndRun({ 'main.js': main, ...locales })).toBe('en\nModule not found in bundle: ./locales/de.js\n')
  })
})
