// Modules that a package without side effects only re-exports are loaded on demand.
'use strict'

const { createProject, createRandom, rbundle } = require('../support/index.js')

const PURE_MANIFEST = { 'node_modules/p/package.json': '{ "type": "module", "sideEffects": false }' }
const listInputs = ({ metafile }) =>
  Object.keys(metafile.inputs)
    .map(path => path.replace('node_modules/p/', ''))
    .sort()

const PACKAGE_FILES = {
  ...PURE_MANIFEST,
  'node_modules/p/index.js': 'export { a } from "./a.js"; export * as b from "./b.js"; export * from "./more.js"',
  'node_modules/p/more.js': 'import c from "./c.js"; export { c }; export { default as d } from "./d.js"',
  'node_modules/p/a.js': 'export const a = "a"',
  'node_modules/p/b.js': 'export const b = "b"',
  'node_modules/p/c.js': 'export default "c"',
  'node_modules/p/d.js': 'export default "d"',
}

test('only the modules that provide the imported names are loaded, also in rebuilds', async () => {
  const project = createProject({ 'main.js': '', ...PACKAGE_FILES })
  const context = await rbundle.context(project.createOptions({ outfile: 'out.cjs', metafile: true }))
  for (const [main, expectedStdout, expectedModules] of [
    ['import { a } from "p"; console.log(a)', 'a', 'a'],
    ['import { b, d } from "p"; console.log(b.b, d)', 'b d', 'bd'],
    ['import * as p from "p"; console.log(Object.keys(p).join())', 'a,b,c,d', 'abcd'],
    ['import { c } from "p"; console.log(c)', 'c', 'c'],
    ['console.log(require("p").d)', 'd', 'abcd'],
  ]) {
    project.writeFiles({ 'main.js': main })
    const result = await context.rebuild()
    expect(project.runFile('out.cjs')).toBe(`${expectedStdout}\n`)
    expect(listInputs(result)).toEqual([
      ...[...expectedModules].map(name => `${name}.js`),
      'index.js',
      'main.js',
      'more.js',
    ])
    expect(
      Object.values(result.metafile.inputs)
        .flatMap(input => input.imports)
        .filter(record => record.external),
    ).toEqual([])
  }
  await context.dispose()
})

test.each(['esm', 'cjs'])('random re-exports evaluate as in Node, with format %s', async format => {
  for (let seed = 0; seed < 12; seed++) {
    const { nextInt, pick, nextBoolean } = createRandom(seed)
    const files = { ...PURE_MANIFEST }
    const exportNames = []
    for (let index = 0; index < 14; index++) {
      const [lines, names] = [[`export const own${index} = ${index}`], new Set([`own${index}`])]
      for (let count = index && nextInt(4); count > 0; count--) {
        const targetIndex = nextInt(index)
        const [file, name, alias] = [`"./m${targetIndex}.js"`, pick(exportNames[targetIndex]), `x${index}_${count}`]
        const isStar = nextBoolean(0.25)
        const statementForms = [
          `export { ${name} as ${alias} } from ${file}`,
          `export * as ${alias} from ${file}`,
          `import { ${name} as ${alias} } from ${file}; export { ${alias} }`,
          `import { ${name} as ${alias} } from ${file}; export { ${alias} }; export const use${alias} = [${alias}]`,
          `import * as all${alias} from ${file}; export const ${alias} = all${alias}.${name}`,
        ]
        lines.push(isStar ? `export * from ${file}` : pick(statementForms))
        for (const added of isStar ? exportNames[targetIndex] : [alias]) names.add(added)
      }
      exportNames.push([...names])
      files[`node_modules/p/m${index}.js`] = lines.join('\n')
    }
    const imports = [13, 12, nextInt(14)].map(
      (targetIndex, position) =>
        `import { ${pick(exportNames[targetIndex])} as v${position} } from "p/m${targetIndex}.js"`,
    )
    const formatDeclaration =
      'const show = v => (typeof v === "object" ? Object.keys(v).sort().map(key => `${key}(${show(v[key])})`).join() : v)'
    const project = createProject({
      'main.mjs': `${imports.join('\n')}\n${formatDeclaration}\nconsole.log(show([v0, v1, v2]))`,
      ...files,
    })
    const outfile = format === 'esm' ? 'out.mjs' : 'out.cjs'
    await project.build({ format, outfile })
    expect(project.runFile(outfile)).toBe(project.runFile('main.mjs'))
  }
})

test('an unused module affects evaluation order, but its errors, styles and imports are omitted', async () => {
  const project = createProject({
    'main.js': 'import { a } from "p"; import "./app.js"; import "external"; console.log(a)',
    'app.js': 'console.log("app")',
    ...PACKAGE_FILES,
    'node_modules/p/b.js':
      'import "./b.css"; import "missing"; import "./a.unknown"; import "optional"; import "./unused.js"',
    'node_modules/p/unused.js': 'import "external"; console.log("unused")',
    'node_modules/p/b.css': '.b {}',
    'node_modules/p/a.unknown': '',
    'node_modules/p/c.js': 'syntax error',
    'node_modules/external/index.js': 'console.log("external")',
  })
  const result = await project.build({
    platform: 'node',
    outdir: 'out',
    external: ['external', 'optional'],
    metafile: true,
  })
  expect(project.runFile('out/main.js')).toBe('external\napp\na\n')
  expect(project.listFiles('out')).toEqual(['main.js'])
  expect(listInputs(result)).toEqual(['a.js', 'app.js', 'index.js', 'main.js', 'more.js'])
  expect(Object.keys(result.metafile.outputs['out/main.js'].inputs).every(path => path in result.metafile.inputs)).toBe(
    true,
  )
})
