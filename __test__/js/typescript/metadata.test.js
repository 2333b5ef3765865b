// emitDecoratorMetadata, compared with tsc's output.
'use strict'

const { ProjectReader } = require('../../../lib/api/binding.js')
const { createRandom, rbundle, readFixture } = require('../../support/index.js')
const { createTypeScriptProject, expectSameAsTsc } = require('./support.js')

const METADATA_OPTIONS = { experimentalDecorators: true, emitDecoratorMetadata: true }
const VARIANTS = [{}, { bundle: false }, { format: 'cjs', target: 'es5' }, { minify: true, keepNames: true }]

const FIXTURE = readFixture('decorator-metadata')
/** Declares the decorator `track`, which prints the metadata of its target. */
const TRACK_FILES = { 'track.ts': FIXTURE['track.ts'] }
const IMPORT_TRACK = 'import { track } from "./track.js";'
/** Returns a decorated field for each of `types`, with the type's text as its name. */
const declareFields = types => types.map(type => `@track declare ${JSON.stringify(type)}: ${type}`).join('\n')

const DECLARATIONS = FIXTURE['declarations.ts']
const DECLARED_NAMES = [
  ...new Set([...DECLARATIONS.matchAll(/^export (?:abstract |const (?=enum))?\w+ (\w+)/gm)].map(match => match[1])),
]
const DECLARED_TYPES = [
  ...DECLARED_NAMES.filter(name => !['ROLES', 'Outer', 'Brand'].includes(name)),
  ...['Brand<string, 1>', 'Mixed.B', 'Outer.Inner', 'Outer.Flag', 'Outer.Deep.Level'],
  ...[
    'Text.A | Text.B',
    'Text | Grade',
    'Numeric | Id',
    'Text | Numeric',
    'Klass | null',
    'Klass & Klass',
    'Klass | Abstract',
  ],
]
const BUILT_IN_TYPES = `
  string; number; boolean; bigint; symbol; object; any; unknown; never; void; null; -1; 1n; 'a'; true; 1[]; [1]; readonly 1[]; () => 1
  new () => {}; { a: 1 }; string | null; (null) | string; number | undefined; null | undefined; void | string; string | never; string & never
  string | unknown; string & unknown; string | any; string & { a: 1 }; 1[] | 2[]; keyof Date; typeof Date; Date; Date | Date; Function
  Symbol; BigInt; String; Object; Promise<1>; Map<1, 1>; Record<1, 1>; ReadonlyArray<1>; Readonly<1[]>; ReadonlySet<1>; VoidFunction; URL
  Intl.Locale; globalThis.Date; Undeclared; Undeclared.A.B; 1 extends 2 ? string : 'a'; 1 extends 2 ? string : number`
  .trim()
  .split(/\s*[;\n]\s*/)

describe.each([{}, { strict: false }, { strict: false, strictNullChecks: true }])('with %j', options => {
  test('built-in and local types are serialized as tsc does, also by transform', async () => {
    const source = `${IMPORT_TRACK} ${DECLARATIONS}\nclass Subject { ${declareFields([...BUILT_IN_TYPES, ...DECLARED_TYPES])} }`
    const project = createTypeScriptProject({ 'main.ts': source, ...TRACK_FILES }, { ...METADATA_OPTIONS, ...options })
    const expected = project.runTsc()
    expect(await project.runBuild()).toBe(expected)
    await project.runBuild({ bundle: false })
    project.writeFiles({
      'out/main.js': rbundle.transformSync(source, { loader: 'ts', tsconfigRaw: project.tsconfig }).code,
    })
    expect(project.runFile('out/main.js')).toBe(expected)
  })
})

test.each([
  ['by name', `import { ${DECLARED_NAMES} } from './types.js'`, ''],
  ['with import type', `import type { ${DECLARED_NAMES} } from './types.js'`, ''],
  ['through export *', `import { ${DECLARED_NAMES} } from './barrel.js'`, ''],
  ['through export type *', `import { ${DECLARED_NAMES} } from './type-barrel.js'`, ''],
  ['as a namespace', `import { all } from './barrel.js'`, 'all.'],
])('types that are imported %s are serialized as tsc does', async (_, statement, prefix) => {
  // Without its value, only inference shows that Mixin is a class. Through `export type *`, tsc's Outer.Inner throws.
  const skippedTypes = statement.includes('type ') || statement.includes('type-') ? ['Mixin', 'Outer.Inner'] : []
  const types = DECLARED_TYPES.filter(type => !skippedTypes.includes(type)).map(type =>
    type.replace(/(?<![.\w])[A-Z]/g, `${prefix}$&`),
  )
  const files = {
    'main.ts': `${IMPORT_TRACK} ${statement}\nclass Subject { ${declareFields(types)} }`,
    'types.ts': DECLARATIONS,
    'barrel.ts': 'export * from "./cycle.js"; export * as all from "./types.js"',
    'cycle.ts': 'export * from "./barrel.js"; export * from "./types.js"',
    'type-barrel.ts': 'export type * from "./types.js"',
    ...TRACK_FILES,
  }
  await expectSameAsTsc(files, METADATA_OPTIONS, VARIANTS)
})

test('transform inspects imports at run time, and never imports a type by name', async () => {
  const types = [
    'Klass',
    'Shape',
    'Request',
    'Numeric',
    'Text',
    'Mixed',
    'Status',
    'Outer.Inner',
    'Text.A',
    'Missing',
    'Local',
  ]
  const source = `${IMPORT_TRACK} import Missing, { ${DECLARED_NAMES} } from './types.js'
    enum Local { A = Text.A }
    class Subject { ${declareFields(types)} }`
  const project = createTypeScriptProject(
    { 'main.ts': source, 'types.ts': `${DECLARATIONS}\nexport default Shape`, ...TRACK_FILES },
    METADATA_OPTIONS,
  )
  await project.runBuild({ bundle: false })
  const expected = project.runTsc()
  for (const minify of [false, true]) {
    project.writeFiles({
      'out/main.js': rbundle.transformSync(source, { loader: 'ts', tsconfigRaw: project.tsconfig, minify }).code,
    })
    expect(project.runFile('out/main.js')).toBe(expected)
  }
})

test('a binding that has the name of a global constructor does not capture it', async () => {
  const source = `${IMPORT_TRACK} export class String { @track text: string }; new String()`
  const project = createTypeScriptProject({ 'main.ts': source, ...TRACK_FILES }, METADATA_OPTIONS)
  project.writeFiles({ 'track.ts': TRACK_FILES['track.ts'].replace('value?.name', 'String(value === String)') })
  expect(await project.runBuild({ bundle: false })).toBe('text design:type true\n')
})

test('an edit to an imported type is detected by a rebuild and by ProjectReader', async () => {
  const source = `${IMPORT_TRACK} import { Id } from './id.js'; class Subject { @track id: Id }`
  const project = createTypeScriptProject({ 'main.ts': source, 'id.ts': '', ...TRACK_FILES }, METADATA_OPTIONS)
  const context = await rbundle.context(project.createOptions({ outfile: 'out.js' }))
  const reader = new ProjectReader(project.directory)
  try {
    for (const [declaration, name] of [
      ['type Id = string', 'String'],
      ['type Id = number', 'Number'],
      ['class Id {}', 'Id'],
    ]) {
      project.writeFiles({ 'id.ts': `export ${declaration}` })
      await context.rebuild()
      expect(project.runFile('out.js')).toBe(`id design:type ${name}\n`)
      reader.refresh()
      const { tsconfigRaw } = JSON.parse(reader.read(project.resolvePath('main.ts'), source))
      expect(rbundle.transformSync(source, { loader: 'ts', tsconfigRaw }).code).toContain(`"design:type", ${name})`)
    }
  } finally {
    await context.dispose()
  }
})

test('circular and exponentially large types are serialized as Object', async () => {
  const doublingAliases = Array.from({ length: 60 }, (_, index) => `type T${index + 1} = T${index} | T${index}`).join(
    '\n',
  )
  const files = {
    'main.ts': `${IMPORT_TRACK} import { Loop } from './loop.js'
      type A = B; type B = A; type T0 = {}; ${doublingAliases}
      interface Own extends Own {}
      class Subject { ${declareFields(['A', 'T60', 'Own', 'Loop'])} }`,
    'loop.ts': 'export type { Loop } from "./loop.js"',
    ...TRACK_FILES,
  }
  expect(await createTypeScriptProject(files, METADATA_OPTIONS).runBuild()).toMatch(/^(\w+ design:type Object\n){4}$/)
})

test.each([1, 2])('random types are serialized as tsc does (seed %i)', async seed => {
  const { nextInt, pick } = createRandom(seed)
  const leafTypes = [
    'string',
    "'a'",
    'number',
    '1',
    'boolean',
    'null',
    'undefined',
    'never',
    'Text',
    'Text.A',
    'Numeric',
    'Shape',
    'Klass',
    'Handler',
    'Pair',
  ]
  const aliases = []
  const createUnion = () =>
    [
      ...new Set(
        Array.from({ length: 1 + nextInt(3) }, () => pick(nextInt(3) || !aliases.length ? leafTypes : aliases)),
      ),
    ].join(' | ')
  let declarations = DECLARATIONS
  for (let index = 0; index < 100; index++) {
    declarations += `\nexport type Alias${index} = ${createUnion()}`
    aliases.push(`Alias${index}`)
  }
  const fields = declareFields([...new Set([...aliases, ...Array.from({ length: 200 }, createUnion)])])
  const files = {
    'main.ts': `${IMPORT_TRACK} import { ${[...DECLARED_NAMES, ...aliases]} } from './types.js'\nclass Subject { ${fields} }`,
    'types.ts': declarations,
    ...TRACK_FILES,
  }
  await expectSameAsTsc(files, { ...METADATA_OPTIONS, strict: seed === 1 }, [{}])
})
