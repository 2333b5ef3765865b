// Random programs must have the same trace before and after minification.
'use strict'

const { generateProgram } = require('./random-program.js')
const { traceProgram } = require('./trace.js')
const { createRandom, rbundle } = require('../../support/index.js')

const PROGRAM_COUNT = 150

test.each([
  [1, { minify: true }],
  [2, { minifySyntax: true }],
  [3, { minifyIdentifiers: true }],
  [4, { minify: true, keepNames: true }],
])('random programs from seed %i behave the same with %j', (seed, options) => {
  const random = createRandom(seed)
  for (let index = 0; index < PROGRAM_COUNT; index++) {
    const source = `function program(a, b) {\n${generateProgram(random)}\n}`
    const { code } = rbundle.transformSync(source, { ...options, logLevel: 'silent' })
    expect({ source, code, trace: traceProgram(code) }).toEqual({ source, code, trace: traceProgram(source) })
  }
})

test('random modules behave the same after tree shaking and minification', () => {
  const random = createRandom(5)
  const traceModule = code => traceProgram(`function program() { "use strict"; ${code} }`)
  for (let index = 0; index < PROGRAM_COUNT; index++) {
    const source = `var a = log(), b = log();\n${generateProgram(random, true)}`
    const options = {
      stdin: { contents: `${source}\nexport {}` },
      bundle: true,
      format: 'esm',
      minify: true,
      write: false,
      logLevel: 'silent',
    }
    const code = rbundle.buildSync(options).outputFiles[0].text
    expect({ source, code, trace: traceModule(code) }).toEqual({ source, code, trace: traceModule(source) })
  }
})
