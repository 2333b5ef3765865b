// The `build` and `transform` functions: results, option validation, logging and message formatting.
'use strict'

const path = require('node:path')
const { pathToFileURL } = require('node:url')
const { BUILD_OPTIONS, TRANSFORM_OPTIONS } = require('../../lib/api/options.js')
const {
  PACKAGE_DIRECTORY,
  getErrors,
  createProject,
  createRandom,
  rbundle,
  runNode,
  spawnNode,
} = require('../support/index.js')

const buildStdin = options => rbundle.build({ stdin: { contents: 'x' }, write: false, logLevel: 'silent', ...options })

/** Runs `code` in a child process, with `rbundle` in scope, and returns its standard error. */
const captureStderr = (code, cwd) =>
  spawnNode(['-e', `const rbundle = require(${JSON.stringify(PACKAGE_DIRECTORY)}); ${code}`], { cwd }).stderr

describe('the package', () => {
  test('exports the version in package.json', () => {
    expect(rbundle.version).toBe(require('../../package.json').version)
  })

  test('has a default export and named exports', () => {
    const url = JSON.stringify(pathToFileURL(path.join(PACKAGE_DIRECTORY, 'index.js')))
    const code = `import all, { transformSync, version } from ${url}
      console.log(all.transformSync === transformSync, version === all.version)`
    expect(runNode(['--input-type=module', '-e', code])).toBe('true true\n')
  })

  test('loads neither the plugin host nor the server for a plain build', () => {
    const code = `const rbundle = require(${JSON.stringify(PACKAGE_DIRECTORY)})
      rbundle.build({ stdin: { contents: '1' }, write: false }).then(() => console.log(Object.keys(require.cache).join()))`
    expect(runNode(['-e', code])).not.toMatch(/plugins\.js|session\.js|server\.js|log\.js/)
  })
})

describe('results', () => {
  test('build and buildSync write the same file', async () => {
    const project = createProject({
      'main.ts': 'import { n } from "./n"; console.log(n as number)',
      'n.ts': 'export const n = 4',
    })
    const result = await project.build({ outfile: 'a.js' })
    rbundle.buildSync(project.createOptions({ outfile: 'b.js' }))
    expect(result).toStrictEqual({
      errors: [],
      warnings: [],
      outputFiles: undefined,
      metafile: undefined,
      mangleCache: undefined,
    })
    expect(project.runFile('a.js')).toBe('4\n')
    expect(project.readFile('b.js')).toBe(project.readFile('a.js'))
  })

  test('write: false returns output files whose text is derived from their contents', async () => {
    const project = createProject({ 'main.js': 'f("é")' })
    const {
      outputFiles: [file],
    } = await project.build({ outdir: 'out', write: false, bundle: false, charset: 'utf8' })
    expect(file).toMatchObject({
      path: project.resolvePath('out/main.js'),
      text: 'f("é");\n',
      hash: expect.any(String),
    })
    expect(file.contents).toBeInstanceOf(Uint8Array)
    file.contents = Buffer.from('g()')
    expect(file.text).toBe('g()')
    expect(project.listFiles()).toEqual(['main.js'])
  })

  test('the contents of an output file can be transferred', async () => {
    const {
      outputFiles: [file],
    } = await createProject({ 'a.js': `f("${'x'.repeat(20_000)}")` }).build({ write: false })
    const { text, contents } = file
    const clone = structuredClone(contents, { transfer: [contents.buffer] })
    expect([Buffer.from(clone).toString(), file.contents.length]).toEqual([text, 0])
  })

  test.each([[undefined], ['esm']])(
    'without bundling, the metafile lists the exports, with format %s',
    async format => {
      const source = `export const a = 1, { b, c: [d] } = f(); export default class {}; export function g() {}
      export enum E { x }; export namespace N { export const y = 1 }; export type T = 1; export interface I {}
      export declare const ambient: 1; export { a as "a b" }; export { h, type U } from "p"; export * as all from "p"; export * from "q"`
      const { metafile } = await createProject({ 'a.ts': source }).build({
        bundle: false,
        format,
        metafile: true,
        outdir: 'out',
      })
      expect(metafile.outputs['out/a.js'].exports).toEqual(['E', 'N', 'a', 'a b', 'all', 'b', 'd', 'default', 'g', 'h'])
    },
  )

  test('a build with no output path writes to standard output', () => {
    const code = `require(${JSON.stringify(PACKAGE_DIRECTORY)}).build({ stdin: { contents: 'f(1)' } })`
    expect(runNode(['-e', code])).toBe('f(1);\n')
  })

  test('the metafile is an object', async () => {
    const { metafile } = await createProject({ 'main.js': 'f()' }).build({ outdir: 'out', metafile: true })
    expect(metafile.outputs['out/main.js'].entryPoint).toBe('main.js')
  })

  test('transform accepts a string or bytes, and returns the code, map and legal comments separately', async () => {
    const options = { loader: 'ts', sourcefile: 'a.ts', sourcemap: true, legalComments: 'external', banner: '// top' }
    const source = '/*! mine */ let a: number = 1'
    const result = await rbundle.transform(source, options)
    expect(result).toMatchObject({ code: '// top\nlet a = 1;\n', legalComments: '/*! mine */\n', warnings: [] })
    expect(JSON.parse(result.map).sources).toEqual(['a.ts'])
    expect(rbundle.transformSync(new TextEncoder().encode(source), options)).toEqual(result)
    expect(rbundle.transformSync('').map).toBe('')
  })

  test('the mangle cache is read and returned', async () => {
    const result = await rbundle.transform('x = { a_: 0, b_: 1 }', {
      mangleProps: /_$/,
      mangleCache: { a_: 'A', b_: false },
    })
    expect(result).toMatchObject({ code: 'x = { A: 0, b_: 1 };\n', mangleCache: { a_: 'A', b_: false } })
  })

  test('a failure is an Error of this realm, with located messages', async () => {
    const error = await createProject({ 'main.js': '\nimport "./gone"' })
      .build()
      .catch(thrown => thrown)
    expect(error).toBeInstanceOf(Error)
    expect(error.message).toBe('Build failed with 1 error:\nmain.js:2:7: ERROR: Could not resolve "./gone"')
    expect(error.errors[0].location).toMatchObject({ file: 'main.js', line: 2, column: 7, length: 8 })
  })

  test('browser builds define NODE_ENV by whether they are minified', async () => {
    const buildToString = async options =>
      (await buildStdin({ stdin: { contents: 'f(process.env.NODE_ENV)' }, ...options })).outputFiles[0].text
    expect(await buildToString({})).toBe('f("development");\n')
    expect(await buildToString({ minify: true })).toBe('f("production");\n')
    expect(await buildToString({ platform: 'node' })).toBe('f(process.env.NODE_ENV);\n')
  })
})

describe('options', () => {
  test('</script is escaped for browsers only, unless supported says otherwise', () => {
    const isEscaped = options => rbundle.transformSync('f("</script>")', options).code.includes('<\\/script>')
    const node = { platform: 'node' }
    expect([{}, node, { ...node, supported: { 'inline-script': true } }].map(isEscaped)).toEqual([true, false, true])
  })

  test('undefined and empty values are treated as absent', async () => {
    const undefinedOptions = Object.fromEntries(Object.keys(TRANSFORM_OPTIONS).map(name => [name, undefined]))
    expect((await rbundle.transform('x', { ...undefinedOptions, format: '', target: '', sourcemap: '' })).code).toBe(
      'x;\n',
    )
  })

  test.each([
    [{ bundel: true }, 'Invalid option in build() call: "bundel"'],
    [{ bundle: null }, '"bundle" must be a boolean'],
    [{ lineLimit: -1 }, '"lineLimit" must be from 0'],
    [{ define: { a: 1 } }, 'Expected value for define "a" to be a string'],
    [{ format: 'amd' }, 'Invalid value for "format": found "amd", expected one of "esm"'],
    [{ sourcemap: 'yes' }, 'Invalid value for "sourcemap"'],
    [{ loader: { '.a': 'b' } }, 'Invalid value for "loader"'],
    [{ logStyle: 'loud' }, 'Invalid value for "logStyle"'],
    [{ entryPoints: [{ in: 'a' }] }, 'Missing property "out" for entry point at index 0'],
    [{ entryPoints: ['a'] }, 'Must use "outdir" when there are multiple input files'],
    [{ outfile: 'a', outdir: 'b' }, 'Cannot use both "outfile" and "outdir"'],
    [{ absWorkingDir: 'a' }, 'The working directory "a" is not an absolute path'],
    [{ sourcemap: 'external' }, 'Cannot use an external source map without an output path'],
    [{ banner: { html: 'a' } }, 'Invalid banner file type: "html"'],
    [{ outExtension: { '.js': 'mjs' } }, 'Invalid output extension: "mjs"'],
    [{ globalName: 'a b' }, 'Invalid global name: "a b"'],
    [{ jsxFactory: 'a b' }, 'Invalid JSX factory: "a b"'],
    [{ keepNames: true, target: 'chrome36' }, 'The "keep names" setting cannot be used'],
    [{ external: ['a'] }, 'Cannot use "external" without "bundle"'],
    [{ globals: { a: 'A' }, format: 'esm' }, 'Cannot use "globals" without the "iife" or "umd" format'],
    [{ minChunkSize: 1 }, 'Cannot use "minChunkSize" without "bundle" and "splitting"'],
    [{ crossOrigin: 'anonymous' }, 'Cannot use "crossOrigin" without "splitting" and the "iife" format'],
    [{ bundle: true, splitting: true, format: 'umd', outdir: 'o' }, 'Cannot use "splitting" with the "umd" format'],
  ])('%j is rejected', async (options, text) => {
    expect((await getErrors(buildStdin(options)))[0].text).toContain(text)
  })

  test('random option values never cause an internal error', async () => {
    const { pick, nextInt } = createRandom(1)
    const scalars = [
      true,
      false,
      null,
      0,
      -1,
      2 ** 53,
      NaN,
      '',
      'x',
      '.js',
      '*',
      '\ud800',
      'a\0b',
      'esm',
      '[',
      /(?<n>x)/v,
      Symbol(),
      1n,
    ]
    const generateValue = () =>
      pick([() => pick(scalars), () => [pick(scalars)], () => ({ [String(pick(scalars))]: pick(scalars) })])()
    const names = Object.keys(BUILD_OPTIONS).filter(name => name !== 'write' && name !== 'logLevel')
    const { directory } = createProject()
    for (let iteration = 0; iteration < 3000; iteration++) {
      const options = Object.fromEntries(Array.from({ length: 1 + nextInt(2) }, () => [pick(names), generateValue()]))
      const { errors } = await buildStdin({ absWorkingDir: directory, bundle: iteration % 2 === 0, ...options }).catch(
        thrown => thrown,
      )
      expect({ options, internal: errors.filter(({ text }) => /^Internal error/.test(text)) }).toEqual({
        options,
        internal: [],
      })
    }
  })
})

describe('logging', () => {
  const suspiciousOptions = { define: { 'process.env.NODE_ENV': 'production' } }

  test('logOverride silences a warning, or fails the build before it writes', async () => {
    const project = createProject({ 'main.js': '' })
    const buildWithLevel = level =>
      project.build({
        ...suspiciousOptions,
        outdir: 'out',
        write: level === 'error',
        logOverride: { 'suspicious-define': level },
      })
    expect((await buildWithLevel('warning')).warnings).toMatchObject([{ id: 'suspicious-define' }])
    expect((await buildWithLevel('silent')).warnings).toEqual([])
    expect(await getErrors(buildWithLevel('error'))).toMatchObject([{ id: 'suspicious-define' }])
    expect(project.listFiles()).toEqual(['main.js'])
  })

  test('a build prints warnings by default, and a transform prints nothing', () => {
    const options = JSON.stringify(suspiciousOptions)
    expect(captureStderr(`rbundle.build({ ...${options}, write: false })`)).toMatch(
      /^▲ \[WARNING\] .* \[suspicious-define\]\n/,
    )
    expect(captureStderr(`rbundle.build({ ...${options}, write: false, logLevel: 'error' })`)).toBe('')
    expect(captureStderr(`rbundle.transform('', ${options})`)).toBe('')
  })

  test('logLimit limits the number of printed messages', () => {
    const { directory } = createProject({ 'a.js': 'import "./1"; import "./2"; import "./3"' })
    const stderr = captureStderr(
      `rbundle.build({ entryPoints: ['a.js'], bundle: true, logLimit: 2, logLevel: 'info' }).catch(() => {})`,
      directory,
    )
    expect(stderr.match(/\[ERROR\]/g)).toHaveLength(2)
    expect(stderr).toContain('2 of 3 errors shown')
  })
})

describe('formatMessages', () => {
  const formatError = (message, options) => rbundle.formatMessagesSync([message], { kind: 'error', ...options })[0]

  test('prints the source line, the marker, the suggestion and the notes', () => {
    const location = { file: 'a.js', line: 12, column: 9, length: 3, lineText: '\t"名" + foo', suggestion: 'bar' }
    expect(formatError({ text: 'Wrong', pluginName: 'p', location, notes: [{ text: 'Because' }] })).toBe(
      [
        '✘ [ERROR] Wrong [plugin p]',
        '',
        '    a.js:12:9:',
        '      12 │   "名" + foo',
        '         │          ~~~',
        '         ╵          bar',
        '',
        '  Because',
        '',
        '',
      ].join('\n'),
    )
  })

  test('truncates the source line to terminalWidth, and keeps the marker aligned', () => {
    const { nextInt } = createRandom(2)
    for (let iteration = 0; iteration < 500; iteration++) {
      const [column, terminalWidth] = [nextInt(300), 40 + nextInt(80)]
      const lineText = `${'a'.repeat(column)}X${'b'.repeat(nextInt(300))}`
      const [code, marker] = formatError(
        { location: { line: 1, column, length: nextInt(400), lineText } },
        { terminalWidth },
      )
        .split('\n')
        .slice(3)
      expect(code.length).toBeLessThanOrEqual(terminalWidth)
      expect(marker.search(/[~^]/)).toBe(code.indexOf('X'))
    }
  })

  test('strips terminal escapes from the source line, and uses color only with the color option', () => {
    const message = { text: 'a', location: { lineText: 'x\x1b[2J', column: 99 } }
    expect(formatError(message)).not.toContain('\x1b')
    expect(formatError(message, { color: true })).toContain('\x1b[31m✘')
  })
})

test('analyzeMetafile lists the largest inputs first, with their importers', async () => {
  const metafile = {
    inputs: { 'a.js': { imports: [{ path: 'b.js' }] }, 'b.js': { imports: [{ path: 'a.js' }] } },
    outputs: {
      'o.js': {
        bytes: 4096,
        entryPoint: 'a.js',
        inputs: { 'a.js': { bytesInOutput: 41 }, 'b.js': { bytesInOutput: 2048 } },
      },
    },
  }
  expect(await rbundle.analyzeMetafile(metafile)).toBe(
    '\n  o.js     4.0kb  100.0%\n   ├ b.js  2.0kb   50.0%\n   └ a.js   41b     1.0%\n',
  )
  expect(rbundle.analyzeMetafileSync(JSON.stringify(metafile), { verbose: true })).toContain('50.0%\n   │  └ a.js\n')
})
