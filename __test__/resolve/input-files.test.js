// Input files: encodings, and files that cannot be read.
'use strict'

const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const { buildAndRun, createProject, getErrors } = require('../support/index.js')
const { buildInChildProcess, testOnUnix } = require('../support/child.js')

const BOM = '\uFEFF'
const getFirstError = async (files, options) =>
  (await getErrors(createProject(files).build({ outdir: 'out', ...options })))[0]

describe('encodings', () => {
  const BASE_FILES = {
    'main.ts':
      'import data from "./data.json"\nimport "./a.css"\nimport p from "p"\nimport "@/b"\nconsole.log(data, p, `a\nb`)\n',
    'data.json': '{\n"a": 1\n}\n',
    'a.css': '@import "b.css";\na {\n  color: red;\n}\n',
    'b.css': '/*! legal\n text */\nb,\ni { color: blue }\n',
    'src/b.js': '#!/usr/bin/env node\nconsole.log(2)\n',
    'tsconfig.json': '{\n// a comment\n"compilerOptions": { "paths": { "@/*": ["./src/*"], }, },\n}\n',
    'node_modules/p/package.json': '{\n"main": "lib.js"\n}\n',
    'node_modules/p/lib.js': 'module.exports = 1\n',
  }
  async function buildOutputs(encode) {
    const files = Object.fromEntries(Object.entries(BASE_FILES).map(([name, text]) => [name, encode(text)]))
    return (await createProject(files).build({ outdir: 'out', write: false })).outputFiles.map(file => file.text)
  }

  test.each([
    ['a byte order mark', text => BOM + text],
    ['CRLF', text => text.replaceAll('\n', '\r\n')],
    ['no final newline', text => text.trimEnd()],
  ])('%s does not change the output', async (_, encode) =>
    expect(await buildOutputs(encode)).toEqual(await buildOutputs(text => text)),
  )

  test('an invalid UTF-8 byte is decoded as in Node', async () => {
    const main = Buffer.from('// caf\xE9\nconsole.log(escape("\xE9"))', 'latin1')
    expect(await buildAndRun({ 'main.js': main })).toBe(createProject({ 'main.js': main }).runFile('main.js'))
  })

  test.each(['a.js', 'a.json', 'a.css', 'a.txt', 'package.json', 'tsconfig.json'])(
    'UTF-16 in %s is reported as the cause',
    async name => {
      const main = name.startsWith('a.') ? `import "./${name}"` : ''
      const error = await getFirstError({ 'main.js': main, [name]: Buffer.from(`${BOM}{}`, 'utf16le') })
      expect(error.text).toBe(`Cannot read file "${name}": it is saved as UTF-16; save it as UTF-8`)
    },
  )

  test('paths may contain spaces, punctuation and non-ASCII characters', async () => {
    const names = ['a b/c d.js', 'c#/#.js', '100%/%41.js', 'ünï/文件.js', "it's/[id].js", 'x.zip/y.js']
    const files = Object.fromEntries(names.map((name, index) => [name, `console.log(${index})`]))
    const main = names.map(name => `import ${JSON.stringify(`./${name}`)}\n`).join('')
    expect(await buildAndRun({ 'main.js': main, ...files }, { sourcemap: true })).toBe('0\n1\n2\n3\n4\n5\n')
  })
})

describe('unreadable inputs', () => {
  test('an invalid package.json is a located error', async () => {
    const error = await getFirstError({
      'main.js': 'import "p"',
      'node_modules/p/index.js': '',
      'node_modules/p/package.json': '{\n"a": 1,\n}',
    })
    expect(error).toMatchObject({
      text: 'Invalid JSON in "node_modules/p/package.json": trailing comma',
      location: { line: 3, column: 0 },
    })
  })

  testOnUnix.each([
    ['./loop/a.js', 'loop', 'loop', 'too many levels of symbolic links'],
    ['./dangling', 'dangling.js', 'gone', 'no such file or directory'],
    ['p', 'node_modules/p', 'p', 'too many levels of symbolic links'],
  ])('an unresolvable symlink is named in a note: %s', async (specifier, link, symlink, cause) => {
    const error = await getFirstError({ 'main.js': `import "${specifier}"`, [link]: { symlink } })
    expect(error.notes[0].text).toBe(`Cannot follow the symbolic link "${link}": ${cause}`)
  })

  testOnUnix('a file without read permission is an error', () => {
    const project = createProject({ 'main.js': 'import "./secret.js"', 'secret.js': '' })
    fs.chmodSync(project.directory, 0o755)
    fs.chmodSync(project.resolvePath('secret.js'), 0)
    // Root bypasses permissions, so the child drops its privileges after loading the addon.
    const prelude = `rbundle.transformSync(''); if (process.getuid() === 0) process.setuid(65534);`
    expect(buildInChildProcess(project, { write: false }, { prelude })).toBe(
      'Cannot read file "secret.js": permission denied',
    )
  })

  testOnUnix('a FIFO is not opened, even if a plugin resolves to it', async () => {
    const project = createProject({ 'main.js': 'import "./pipe.js"' })
    execFileSync('mkfifo', [project.resolvePath('pipe.js')])
    expect((await getErrors(project.build()))[0].text).toBe('Could not resolve "./pipe.js"')
    const plugins = [
      {
        name: 'pipe',
        setup: build => build.onResolve({ filter: /pipe/ }, () => ({ path: project.resolvePath('pipe.js') })),
      },
    ]
    expect((await getErrors(project.build({ plugins })))[0].text).toBe(
      'Cannot read file "pipe.js": it is not a regular file',
    )
  })

  test('a file over the size limit is rejected without being read', async () => {
    const project = createProject({ 'main.js': 'import "./huge.js"', 'huge.js': '' })
    fs.truncateSync(project.resolvePath('huge.js'), 2 ** 28 + 1)
    expect((await getErrors(project.build()))[0].text).toBe(
      'Cannot read file "huge.js": it is larger than the limit of 256 MiB',
    )
  })

  test('a specifier of 400,000 characters is an unresolved import', async () => {
    expect((await getFirstError({ 'main.js': `import "./${'a/'.repeat(200_000)}"` })).text).toMatch(
      /^Could not resolve/,
    )
  })
})
