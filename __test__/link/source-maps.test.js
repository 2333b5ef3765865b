// Source maps. Large outputs are mapped in segments, and their sources escaped in slices, so the tests span both.
'use strict'

const { SourceMap } = require('node:module')
const { createProject, createRandom } = require('../support/index.js')

const STRING_CONTENTS = ['é', '😀', '\\\\', '\\"', '\t', 'plain text', '\u0007']
const SEPARATORS = ['\n', '\r\n', ' ', '\n\n\n\n\n\n\n\n\n\n', ' /* π */ ']

/** Generates statements that each read a unique property, `.mark<n>`, of a parameter that minification renames. */
function generateStatements(random, firstId, count) {
  const createStatement = n =>
    `globalThis.f(parameter${n} => "${random.pick(STRING_CONTENTS).repeat(random.nextInt(40))}" + parameter${n}.mark${n});`
  return Array.from({ length: count }, (_, index) => createStatement(firstId + index) + random.pick(SEPARATORS)).join(
    '',
  )
}

/** Returns a map from each match of `pattern` in `text` to its line and column. */
const findPositions = (text, pattern) =>
  new Map(
    text
      .split(/\r?\n/)
      .flatMap((line, lineIndex) => [...line.matchAll(pattern)].map(match => [match[0], [lineIndex, match.index]])),
  )

test.each([[{}], [{ charset: 'utf8', format: 'iife' }], [{ minify: true, charset: 'utf8' }]])(
  'every mapping of a large bundle has the right original position, with %j',
  async options => {
    const random = createRandom(1)
    const sources = {
      'a.js': `import './b.js'\n${generateStatements(random, 0, 4000)}`,
      'b.js': generateStatements(random, 4000, 1000),
    }
    const project = createProject(sources)
    const { metafile } = await project.build({ outfile: 'out.js', sourcemap: true, metafile: true, ...options })
    const json = JSON.parse(project.readFile('out.js.map'))
    expect(json.sourcesContent).toEqual(json.sources.map(name => sources[name]))
    expect(metafile.outputs['out.js.map'].bytes).toBe(Buffer.byteLength(project.readFile('out.js.map')))

    const map = new SourceMap(json)
    const generated = findPositions(project.readFile('out.js'), /mark\d+/g)
    for (const [name, text] of Object.entries(sources)) {
      const original = [...findPositions(text, /mark\d+/g)]
      const findEntry = (mark, columnOffset = 0) =>
        map.findEntry(generated.get(mark)[0], generated.get(mark)[1] + columnOffset)
      const actualPositions = original
        .map(([mark]) => findEntry(mark))
        .map(mapping => [mapping.originalSource, mapping.originalLine, mapping.originalColumn])
      expect(actualPositions).toEqual(original.map(([, position]) => [name, ...position]))
      const names = original.map(([mark]) => findEntry(mark, -2).name)
      expect(names).toEqual(original.map(([mark]) => (options.minify ? mark.replace('mark', 'parameter') : undefined)))
    }
  },
)

/** Bundles `files`, and returns the JavaScript output and its parsed map. */
async function buildWithMap(files, options) {
  const {
    outputFiles: [map, code],
  } = await createProject(files).build({ outfile: 'out.js', sourcemap: true, write: false, ...options })
  return { code: code.text, map: JSON.parse(map.text) }
}

/** Returns the mapping of the first `token` in `code`, with JavaScript's line terminators. */
function findMapping({ code, map }, token) {
  const linesBefore = code.slice(0, code.indexOf(token)).split(/\r\n|[\n\r\u2028\u2029]/)
  return new SourceMap(map).findEntry(linesBefore.length - 1, linesBefore.at(-1).length)
}

describe.each(['\r', '\r\n', '\u2028', '\u2029', '\r\r\n\u2028'])(
  'mappings after the line terminator %j',
  terminator => {
    const calls = 'first(); second()\nthird()'
    test.each([
      ['a banner', calls, { banner: { js: `/* a${terminator}b */` } }],
      ['the end of a banner', calls, { banner: { js: `// a${terminator}` } }],
      ['a tagged template', `String.raw\`a${terminator}b\`;${calls}`, {}],
      ['a legal comment', `/*! a${terminator}b */${calls}`, { legalComments: 'inline' }],
    ])('in %s', async (_, source, options) => {
      for (const minify of [false, true]) {
        const output = await buildWithMap({ 'main.js': source }, { minify, ...options })
        const lines = source.split(/\r\n|[\n\r\u2028\u2029]/)
        for (const token of ['first', 'second', 'third']) {
          const { originalLine, originalColumn } = findMapping(output, token)
          expect(lines[originalLine]?.slice(originalColumn, originalColumn + token.length)).toBe(token)
        }
      }
    })
  },
)

describe('an input source map', () => {
  const validMap = {
    version: 3,
    sources: ['a.ts', 'b.ts'],
    sourcesContent: ['a', 'b'],
    names: ['original'],
    mappings: 'AAAAA;ACAA',
  }
  const buildWithInputMap = (inputMap, prefix = '') =>
    buildWithMap({
      'main.js': 'import "./other.js"; import "./compiled.js"; last()',
      'other.js': 'other()',
      'compiled.js': 'first()\nsecond()\n//# sourceMappingURL=compiled.js.map',
      'compiled.js.map': prefix + JSON.stringify(inputMap),
    })

  test.each([
    [{ names: [null] }],
    [{ names: [7] }],
    [{ names: null }],
    [{ sourcesContent: [null, false] }],
    [{ sourcesContent: null }],
    [{ sections: null }],
    [{ ignoreList: null }],
    [{ ignoreList: [-1, 'a', 9] }],
  ])('is used with %j', async fields => {
    const output = await buildWithInputMap({ ...validMap, ...fields })
    expect(output.map.sources).toEqual(['other.js', 'a.ts', 'b.ts', 'main.js'])
    expect(findMapping(output, 'second').originalSource).toBe('b.ts')
    expect(output.map.names).toEqual('names' in fields ? [] : ['original'])
    expect(output.map.ignoreList).toBeUndefined()
  })

  test('may start with an XSSI prefix', async () => {
    expect(findMapping(await buildWithInputMap(validMap, ")]}',\n"), 'second').originalSource).toBe('b.ts')
  })

  test.each(['ignoreList', 'x_google_ignoreList'])('has its %s propagated', async field => {
    const { map } = await buildWithInputMap({ ...validMap, [field]: [1] })
    expect(map.ignoreList.map(index => map.sources[index])).toEqual(['b.ts'])
  })

  test('may have nested sections', async () => {
    const createSection = (line, map) => ({ offset: { line, column: 0 }, map: { version: 3, ...map } })
    const inner = createSection(0, { sources: ['b.ts'], mappings: 'AAAA', ignoreList: [0] })
    const sections = [
      createSection(0, { sources: ['a.ts'], mappings: 'AAAA' }),
      createSection(1, { sections: [inner] }),
    ]
    const output = await buildWithInputMap({ version: 3, sections })
    expect(['first', 'second'].map(token => findMapping(output, token).originalSource)).toEqual(['a.ts', 'b.ts'])
    expect(output.map.ignoreList).toEqual([2])
  })
})
