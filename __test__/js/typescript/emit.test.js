// TypeScript emit, compared with tsc's. Fixed programs are in cases/typescript.
'use strict'

const { createRandom, rbundle } = require('../../support/index.js')
const { expectSameAsTsc } = require('./support.js')

const VARIANTS = [{}, { bundle: false }, { format: 'cjs', target: 'es5' }, { minify: true, keepNames: true }]

/** Runs each of `programs` as a module of one project, in order. */
function expectProgramsSameAsTsc(programs) {
  const files = {
    'main.ts': Object.keys(programs)
      .map(name => `import './${name}.js'`)
      .join('\n'),
  }
  for (const [name, source] of Object.entries(programs)) {
    files[`${name}.ts`] = `const log = (...values: any[]) => console.log('${name}', JSON.stringify(values));\n${source}`
  }
  return expectSameAsTsc(files, {}, VARIANTS)
}

/** Generates merged namespaces and enums whose members shadow each other. Every reference evaluates to a number. */
function generateNamespaces(seed) {
  const { nextInt, nextBoolean, pick } = createRandom(seed)
  const names = ['a', 'b', 'c']
  const exportedPaths = new Set()
  let counter = 10
  function generateBody(path) {
    const statements = []
    const declared = names.filter(() => nextBoolean(0.4))
    for (const name of declared) {
      const isExported = nextBoolean(0.6) && !exportedPaths.has(`${path}.${name}`)
      if (isExported) exportedPaths.add(`${path}.${name}`)
      statements.push(
        `${isExported ? 'export ' : ''}${pick(['const', 'let', 'var'])} ${name} = ${pick(['', '+"1" + '])}${counter++}`,
      )
    }
    statements.push(`readers.push(() => [${names}, { ${pick(names)} }, (${pick(names)} => ${pick(names)})(0)])`)
    for (let count = nextInt(3); count > 0; count--) {
      const inner = pick(['A', 'B'])
      if (path.length < 5) statements.push(`export namespace ${inner} { ${generateBody(`${path}.${inner}`)} }`)
      else
        statements.push(
          `export enum E${inner} { m${counter} = ${pick(declared) ?? 0} + 1, n${counter} = m${counter++} * 2 }`,
        )
    }
    return statements.join('\n')
  }
  const blocks = Array.from({ length: 3 }, () => `namespace N { ${generateBody('N')} }`)
  return `const a = 1, readers: any[] = []; let b = 2; var c = 3\n${blocks.join('\n')}\nlog(N, readers.map(read => read()))`
}

test('random merged namespaces resolve their names as tsc does', () => {
  const programs = Object.fromEntries(
    Array.from({ length: 40 }, (_, seed) => [`seed${seed}`, generateNamespaces(seed)]),
  )
  return expectProgramsSameAsTsc(programs)
})

test('string constants that double in length are computed at run time', () => {
  const constants = Array.from({ length: 60 }, (_, index) => `const s${index + 1} = s${index} + s${index}`)
  const { code } = rbundle.transformSync(`const s0 = 'a'\n${constants.join('\n')}\nenum E { a = s2, b = s60 }`, {
    loader: 'ts',
  })
  expect(code).toMatch(/"aaaa"[^]*= s60/)
})

describe('rewriteRelativeImportExtensions', () => {
  const compilerOptions = { rewriteRelativeImportExtensions: true }

  test('rewrites the same extensions as tsc in transform, statically and at run time', () => {
    const expected = {
      './a.ts': './a.js',
      '../a.tsx': '../a.js',
      './a.mts': './a.mjs',
      './a.cts': './a.cjs',
      './a.d.ts': './a.d.ts',
      './a.d.mts': './a.d.mts',
      './a.d.css.ts': './a.d.css.ts',
      './a.d.b/c.ts': './a.d.b/c.js',
      'package/a.ts': 'package/a.ts',
      '/a.ts': '/a.ts',
      './a.ts?raw': './a.ts?raw',
    }
    const listRequiredPaths = (source, loader) => {
      const requiredPaths = []
      new Function('require', rbundle.transformSync(source, { loader, tsconfigRaw: { compilerOptions } }).code)(path =>
        requiredPaths.push(path),
      )
      return requiredPaths
    }
    const specifiers = Object.keys(expected)
    expect(
      listRequiredPaths(
        specifiers.map((path, index) => `import m${index} = require('${path}'); m${index}`).join('\n'),
        'ts',
      ),
    ).toEqual(Object.values(expected))
    expect(listRequiredPaths(`for (const path of ${JSON.stringify(specifiers)}) require(path)`, 'js')).toEqual(
      Object.values(expected),
    )
    expect(listRequiredPaths('require("./a.ts")', 'ts')).toEqual(['./a.ts'])
  })
})
