// The coverage counters of the `jest` option, compared with those that Istanbul puts in the same source.
'use strict'

const vm = require('node:vm')
const { instrumentWithIstanbul, instrumentWithRbundle, listCounters } = require('./instrument.js')
const { generateProgram } = require('./random-program.js')
const { createRandom } = require('../support/index.js')

function runInstrumented({ code }) {
  const trace = []
  const context = { exports: {}, log: value => (trace.push(value), value) }
  vm.runInNewContext(code, context)
  return { trace, counters: listCounters(context.__coverage__['/source']) }
}

test.each(Array.from({ length: 40 }, (_, seed) => seed))('random program %d has the counts of Istanbul', seed => {
  const source = generateProgram(createRandom(seed))
  const options = [{}, { target: 'es2015' }, { minify: true }][seed % 3]
  const actual = runInstrumented(instrumentWithRbundle(source, 'jsx', options))
  expect({ source, ...actual }).toEqual({ source, ...runInstrumented(instrumentWithIstanbul(source, 'jsx')) })
})

test.each([
  [
    'decorators and their metadata',
    `import { Store } from './store'
    @Injectable(() => a || b) export class Service {
      @Field(() => Store) store?: Store = new Store()
      /* istanbul ignore next */ @Field() ignored = 1
      constructor(@Inject() readonly date: Date = new Date(), private other?: Store) {}
      @Get() public static async find(@Query() id: string) { return id ?? 0 }
    }
    /* istanbul ignore next */
    @Injectable() export class Ignored { method() { return 1 } }
    @Injectable() class Local { method() { return 1 } }`,
  ],
  [
    'types and overloads',
    `interface A { a(): void }
    declare function ambient(): void
    function overloaded(a: string): void
    function overloaded(a: unknown = 1 as number) { return (a ? 1 : 2) as number satisfies number }
    abstract class B { abstract a(): void; b(): void; b() { this.a!() } declare c: string }
    const typed: () => number = <T,>(): number => (1)`,
  ],
  ['enums and namespaces', 'export enum A { B, C = 2 }\nnamespace D.E { export const f = () => 1; f() }'],
  [
    'JSX expressions',
    'export default ({ a = 1 }) => <a onClick={() => a?.b} {...a}>{a && <b />}{/* istanbul ignore next */ a ? 1 : 2}</a>',
  ],
  [
    'exports',
    `export * from 'a'; export { b } from 'b'; export let c = 1, d = function () {}
    /* istanbul ignore next */ export const e = () => 1
    export /* istanbul ignore next */ function f() { return 1 }
    export default async function () { await using g = await import('g'); for await (const h of g) c ??= h }`,
  ],
  ['ignored files', '// istanbul ignore file\nexport const a = () => 1'],
  ['strings that look like hints', 'const a = "// istanbul ignore next"\nlog(`/* istanbul ignore file */`)'],
])('%s are counted as in the source', (_, source) => {
  expect(listCounters(instrumentWithRbundle(source, 'tsx').coverage)).toEqual(
    listCounters(instrumentWithIstanbul(source, 'tsx').coverage),
  )
})

test.each(['ts', 'jsx'])('counters do not change which %s statements run before an import', loader => {
  const source = 'const a = 1, b = a || 2; export { b }; import "./setup"'
  const context = { exports: {}, require: jest.fn(() => context.exports.b) }
  vm.runInNewContext(instrumentWithRbundle(source, loader).code, context)
  expect(context.require).toHaveReturnedWith(1)
})

test('counters change neither function names nor enum values', () => {
  const source = `const PREFIX = 'a', named = () => {}; enum Kind { A = PREFIX }
    log(named.name); log(JSON.stringify(Kind))`
  expect(runInstrumented(instrumentWithRbundle(source, 'ts')).trace).toEqual(['named', '{"A":"a"}'])
})
