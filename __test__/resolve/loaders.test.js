// Loaders, import attributes and input source maps.
'use strict'

const { SourceMap } = require('node:module')
const { buildAndRun, getErrors, createProject, createRandom, rbundle } = require('../support/index.js')

const createPrintingImport = file =>
  `import value from "./${file}"; console.log(JSON.stringify(value instanceof Uint8Array ? [...value] : value))`

describe('loaders', () => {
  test.each([
    ['text', '\uFEFFa "b"\r\n\u2028', 'a "b"\r\n\u2028'],
    ['json', '{ "a": [1] }', { a: [1] }],
    ['base64', Buffer.of(0, 255), 'AP8='],
    ['binary', Buffer.of(0, 255, 7), [0, 255, 7]],
    ['dataurl', Buffer.of(0, 255), 'data:application/octet-stream;base64,AP8='],
    ['empty', 'not code', {}],
  ])('%s', async (loader, contents, expected) => {
    const stdout = await buildAndRun(
      { 'main.js': createPrintingImport('a.data'), 'a.data': contents },
      { loader: { '.data': loader }, target: 'node20' },
    )
    expect(JSON.parse(stdout)).toEqual(expected)
  })

  test('file exports the URL of a copy, and copy preserves the import', async () => {
    const project = createProject({
      'main.js': `${createPrintingImport('a.png?v')}; console.log(require("./b.json").b)`,
      'a.png': 'image',
      'b.json': '{ "b": 1 }',
    })
    await project.build({
      outdir: 'out',
      platform: 'node',
      assetNames: '[name]',
      loader: { '.png': 'file', '.json': 'copy' },
    })
    expect(project.runFile('out/main.js')).toBe('"./a.png?v"\n1\n')
    expect([project.readFile('out/a.png'), project.readFile('out/b.json')]).toEqual(['image', '{ "b": 1 }'])
  })

  test('dataurl round-trips arbitrary text', async () => {
    const { nextInt, pick } = createRandom(3)
    for (let iteration = 0; iteration < 200; iteration++) {
      const text = Array.from({ length: nextInt(30) }, () =>
        pick(['aaaaaaaa', ' ', '%', '41', '#', '\n', '\t', '"', 'é', '?', '\0']),
      ).join('')
      const { code } = rbundle.transformSync(text, { loader: 'dataurl' })
      const module = {}
      new Function('module', code)(module)
      expect(Buffer.from(await (await fetch(module.exports)).arrayBuffer()).toString()).toBe(text)
    }
  })

  test('the longest extension selects the loader, and an unknown extension is an error at the import', async () => {
    expect(
      await buildAndRun(
        { 'main.js': createPrintingImport('a.raw.js'), 'a.raw.js': 'x' },
        { loader: { '.raw.js': 'text' } },
      ),
    ).toBe('"x"\n')
    const [error] = await getErrors(createProject({ 'main.js': createPrintingImport('a.xyz'), 'a.xyz': '' }).build())
    expect(error).toMatchObject({
      text: 'No loader is configured for ".xyz" files: a.xyz',
      location: { file: 'main.js', column: 18 },
    })
  })

  test('an uppercase extension uses the loader of its lowercase form', async () => {
    expect(await buildAndRun({ 'main.js': createPrintingImport('A.TXT'), 'A.TXT': 'x' })).toBe('"x"\n')
  })

  test('import attributes select the loader, and create separate modules', async () => {
    const main = ['json', 'text', 'bytes']
      .map(type => `import ${type} from "./a.js" with { type: "${type}" }\n`)
      .join('')
    const project = createProject({ 'main.js': `${main}console.log(json, typeof text, bytes[0])`, 'a.js': '1' })
    const { metafile } = await project.build({ outfile: 'out.cjs', metafile: true, target: 'node20' })
    expect(project.runFile('out.cjs')).toBe('1 string 49\n')
    expect(Object.keys(metafile.inputs)).toContain("a.js with { type: 'text' }")
    project.writeFiles({ 'main.js': 'import "./a.js" with { type: "wasm" }' })
    expect((await getErrors(project.build()))[0].text).toBe(
      'Importing with a type attribute of "wasm" is not supported',
    )
  })
})

describe('input source maps', () => {
  /** Builds `project`, and returns the original position of `token` in the output. */
  async function findOriginalPosition(project, token, options) {
    const { warnings } = await project.build({ outfile: 'out.js', sourcemap: true, ...options })
    const lines = project.readFile('out.js').split('\n')
    const line = lines.findIndex(text => text.includes(token))
    const map = JSON.parse(project.readFile('out.js.map'))
    const { originalSource, originalLine } = new SourceMap(map).findEntry(line, lines[line].indexOf(token))
    return {
      source: originalSource,
      line: originalLine,
      content: map.sourcesContent[map.sources.indexOf(originalSource)],
      warnings,
    }
  }
  const MAP_TO_LINE_4 = { version: 3, sources: ['a.ts'], names: [], mappings: 'AAIA' }

  test('a linked map is applied, and its sources are read if it has no sourcesContent', async () => {
    const project = createProject({
      'lib/a.js': 'marker()\n//# sourceMappingURL=maps/a%20b.map',
      'lib/maps/a b.map': JSON.stringify({ ...MAP_TO_LINE_4, sourceRoot: '../../src' }),
      'src/a.ts': 'original',
    })
    expect(await findOriginalPosition(project, 'marker')).toMatchObject({
      source: 'src/a.ts',
      line: 4,
      content: 'original',
    })
  })

  test('an inline index map is applied', async () => {
    const map = { version: 3, sections: [{ offset: { line: 1, column: 0 }, map: MAP_TO_LINE_4 }] }
    const project = createProject({
      'a.js': `\nmarker()\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
    })
    expect(await findOriginalPosition(project, 'marker')).toMatchObject({ source: 'a.ts', line: 4 })
  })

  test.each([
    '{',
    JSON.stringify({ ...MAP_TO_LINE_4, mappings: 'ACAA' }),
    JSON.stringify({ ...MAP_TO_LINE_4, mappings: 'AA!' }),
  ])('an invalid map is a warning: %s', async map => {
    const { source, warnings } = await findOriginalPosition(
      createProject({ 'a.js': 'marker()\n//# sourceMappingURL=a.map', 'a.map': map }),
      'marker',
    )
    expect([source, warnings.map(warning => warning.id)]).toEqual(['a.js', ['invalid-source-mappings']])
  })

  test('the maps of onTransform callbacks are composed', async () => {
    const prependLine = build =>
      build.onTransform({ filter: /a\.js$/ }, ({ contents }) => ({
        contents: `added()\n${contents}`,
        map: { version: 3, sources: ['any'], names: [], mappings: `;AAAA${';AACA'.repeat(5)}` },
      }))
    const plugins = ['one', 'two'].map(name => ({ name, setup: prependLine }))
    const project = createProject({ 'a.js': 'first()\nmarker()' })
    expect(await findOriginalPosition(project, 'marker', { plugins })).toMatchObject({
      source: 'a.js',
      line: 1,
      content: 'first()\nmarker()',
    })
  })
})
