// `node run.js <seconds> [first seed]` runs each fuzz target on mutated inputs, and prints the failures as JSON.
//
// No input may crash or panic, and printing must be idempotent.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

// The shared helpers register their clean-up with Jest.
globalThis.afterAll = () => {}
const { PACKAGE_DIRECTORY, createRandom, rbundle } = require('../support/index.js')
const flags = require('../../lib/cli/flags.js')

const CORPUS_PATTERNS = ['__test__/cases/{lowering,minify,syntax}/*/*.js', 'src/runtime/*.js', 'lib/**/*.js']
const STATEMENTS = [
  ...fs
    .globSync(CORPUS_PATTERNS, { cwd: PACKAGE_DIRECTORY })
    .sort()
    .map(file => fs.readFileSync(path.join(PACKAGE_DIRECTORY, file), 'utf8'))
    // Splits before each top-level statement.
    .flatMap(text => text.split(/\n(?=[\w;])/))
    .filter(text => text.length < 600),
  'enum E { A = 1, B = A << 1, C = "c" } namespace N { export const a = E.A; export enum F { G } }',
  'abstract class A<T> extends B implements C { constructor(private a?: T) { super() } declare b: 1; static #c = a! as T }',
  'import a, { type B, c as d } from "a"; export * as e from "e"; export default <f.g {...h} i="&lt;">j {k}</f.g>',
  'l: for (var a of b) { switch (a) { case 1: continue l; default: function f() {} } } with (a) b?.[c]?.(...d)`e${f}`',
]
const TOKENS = [
  ...'( ) [ ] { } , ; : ? . ?. ... => = ** ?? || && + - ++ -- ! < > / ` ${ " \\ \n #a @a /*! */ 0 1e3 .5 1n /a/g'.split(
    ' ',
  ),
  ...'a b let async await yield new delete typeof void in of this super class function return if else var const static get import export eval arguments undefined NaN π 😀 \\u0061'
    .split(' ')
    .map(word => ` ${word} `),
]
const RULES = [
  '@import url(a.css) layer(b) supports(display: grid) print; @layer b, c; @namespace s url(d);',
  'a:not(.b, #c) > [d="e" i]::after { color: rgb(1 2 3 / 50%); background: url(f.png), linear-gradient(in oklab, red 1px 2%, 30%, #0f08) }',
  '@media (1px <= width < 2em) and (min-resolution: 2dppx) { .a { & .b, &:is(c, d) { inset: 0 calc(1px + 2% * 3) } margin-inline: 0 } }',
  '@keyframes a { from, 50% { opacity: calc(10% + 20%); rotate: x calc(1deg * 2) } } .b { composes: c from "d.css"; animation: a calc(1s / 2) }',
  '@font-face { font-family: "a"; unicode-range: U+0-7F; src: local(b) } @property --c { syntax: "<length>"; inherits: false; initial-value: 0px }',
  '.a { --b: { c: d }; color: color-mix(in lch, hsl(from red h s l) 10%, lab(1% 2 3)); width: clamp(1px, min(2vw, 3%), 4rem) !important }',
  '@container a (width > 1px) { @supports not (a: b) { :global(.c) :local(.d) { grid: "a b" 1fr / auto; font: bold 1px/2 a, serif } } }',
]
const STYLE_TOKENS =
  '( ) [ ] { } , ; : :: & @a @media . # * / + - % ! " \' \\ \n /* */ 0 -1 1e40 .5px 10% 1deg 1s none é calc( abs( sign( var(--a) url( </style>'.split(
    ' ',
  )
const OPTIONS = [
  'minify',
  'target',
  'format',
  'loader',
  'define',
  'supported',
  'banner',
  'globalName',
  'jsxFactory',
  'tsconfigRaw',
  'mangleProps',
  'mangleCache',
  'lineLimit',
  'sourcemap',
  'pure',
  'drop',
  'logOverride',
  'sourcefile',
]
const VALUES = [
  true,
  null,
  -1,
  1e99,
  NaN,
  '',
  'a.b["c"]',
  'es5',
  'node12.x',
  'iife',
  '{',
  '\0\ud800',
  /(?<a>b)\1/u,
  [],
  ['a', 1],
  {},
  { a: 'b' },
  { '': false },
  { compilerOptions: { jsx: 1 } },
]

function mutate(random, text, tokens) {
  const parts = text.match(/\w+|\s+|[^]/gu) ?? []
  for (let editCount = random.nextInt(4); editCount > 0; editCount--) {
    const editIndex = random.nextInt(parts.length + 1)
    const copyIndex = random.nextInt(parts.length)
    parts.splice(
      editIndex,
      random.nextInt(3),
      ...random.pick([[], [random.pick(tokens)], parts.slice(copyIndex, copyIndex + 1 + random.nextInt(8))]),
    )
  }
  return parts.join('')
}

/** Returns the output, or undefined if the input is rejected. Throws on a panic or an internal error. */
function tryTransform(code, options) {
  try {
    return rbundle.transformSync(code, { logLevel: 'silent', ...options }).code
  } catch (error) {
    if (!error.errors || error.errors.some(({ text }) => /internal error|panic/i.test(text))) throw error
  }
}

/** The second printing may fold lowered code, so the second and third printings are compared. */
function checkIdempotence(output, options) {
  const reprint = text => rbundle.transformSync(text, { logLevel: 'silent', ...options }).code
  const secondOutput = reprint(output)
  if (reprint(secondOutput) !== secondOutput) throw new Error(`prints differently: ${secondOutput}`)
}

const FUZZ_TARGETS = {
  transform(random, recordInput) {
    const code = recordInput(mutate(random, random.pick(STATEMENTS), TOKENS))
    const options = recordInput({
      loader: random.pick(['js', 'js', 'jsx', 'ts', 'tsx']),
      sourcemap: random.nextBoolean(0.3),
      keepNames: random.nextBoolean(0.2),
      ...random.pick([{}, { minify: true }, { minifyWhitespace: true }, { minifySyntax: true }]),
      ...random.pick([{}, {}, { target: 'es5' }, { target: 'es2017' }, { format: 'cjs' }]),
    })
    const output = tryTransform(code, options)
    if (output !== undefined) checkIdempotence(output, { minifyWhitespace: true })
  },
  css(random, recordInput) {
    const code = recordInput(mutate(random, random.pick(RULES), STYLE_TOKENS))
    const options = recordInput({
      loader: random.pick(['css', 'css', 'local-css']),
      sourcemap: random.nextBoolean(0.3),
      ...random.pick([{}, { minify: true }, { target: 'chrome60' }]),
    })
    const output = tryTransform(code, options)
    if (output !== undefined) checkIdempotence(output, { loader: 'css' })
  },
  sourceMap(random, recordInput) {
    const map = {
      version: 3,
      sources: ['a.ts'],
      sourcesContent: ['a(b)'],
      names: ['a'],
      mappings: 'AAAAA,CAAC,CAAC;AACA',
    }
    const json = recordInput(
      mutate(
        random,
        JSON.stringify(
          random.nextBoolean(0.2) ? { version: 3, sections: [{ offset: { line: 0, column: 1 }, map }] } : map,
        ),
        [',', ';', 'D', '/////', 'gggggggB', 'null', '-1', '4294967295', '[]'],
      ),
    )
    tryTransform(`a(b)\nc\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(json).toString('base64')}`, {
      sourcemap: true,
    })
  },
  options(random, recordInput) {
    tryTransform(
      'export let a = b.c',
      recordInput({ [random.pick(OPTIONS)]: random.pick(VALUES), [random.pick(OPTIONS)]: random.pick(VALUES) }),
    )
  },
  flags(random, recordInput) {
    const flag = random.pick([
      '--define:a=b',
      '--target=es5,node12',
      '--minify=false',
      '--loader:.a=js',
      '--mangle-props=_$',
      '--line-limit=8',
      '--supported:bigint=true',
      'a=b.js',
    ])
    try {
      flags.parseFlags(recordInput([mutate(random, flag, ['=', ':', ',', '-', '(', '__proto__'])]))
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) throw error
    }
  },
}

const [seconds, firstSeed = 1] = process.argv.slice(2).map(Number)
const getCpuSeconds = () => Object.values(process.cpuUsage()).reduce((sum, microseconds) => sum + microseconds) / 1e6
let seed = firstSeed
for (; getCpuSeconds() < seconds; seed++) {
  const random = createRandom(seed)
  const name = random.nextBoolean(0.6) ? 'transform' : random.pick(Object.keys(FUZZ_TARGETS))
  const inputs = []
  try {
    FUZZ_TARGETS[name](random, input => (inputs.push(input), input))
  } catch (error) {
    console.log(JSON.stringify({ seed, name, failure: error.message.slice(0, 300), inputs }))
    process.exitCode = 1
  }
}
console.log(`${seed - firstSeed} inputs`)
