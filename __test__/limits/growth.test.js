// Inputs for which quadratic growth would exceed the memory limit or the timeout of the child process.
'use strict'

const { createList, createProject } = require('../support/index.js')
const { runInChildProcess } = require('../support/child.js')

describe('4,000 warnings on one line of 400 kB', () => {
  const padding = 'x'.repeat(70)
  const css = createList(4000, index => `.${padding}${index}{*zoom:1;float:left}`).join('')
  const js = createList(4000, index => `f({${padding}${index}:0,a:1,a:2});`).join('')

  test.each(
    [
      ['node_modules/legacy/index.css', css, 0],
      ['index.css', css, 4000],
      ['index.js', js, 4000],
    ].map(([name, contents, warningCount]) => ({ name, contents, warningCount })),
  )('in $name', ({ name, contents, warningCount }) => {
    const project = createProject({ 'entry.js': `import "./${name}"`, [name]: contents })
    const output = runInChildProcess(project, async rbundle => {
      const { warnings } = await rbundle.build({
        entryPoints: ['entry.js'],
        bundle: true,
        outdir: 'out',
        logLevel: 'silent',
      })
      const formatted = await rbundle.formatMessages(warnings, { kind: 'warning' })
      const lineLengths = [...new Set(warnings.map(warning => warning.location.lineText.length))]
      console.log(
        JSON.stringify({ count: formatted.length, lineLengths, peakKilobytes: process.resourceUsage().maxRSS }),
      )
    })
    const { count, lineLengths, peakKilobytes } = JSON.parse(output)
    expect({ count, lineLengths }).toEqual({ count: warningCount, lineLengths: warningCount ? [contents.length] : [] })
    expect(peakKilobytes).toBeLessThan(400_000)
  })
})

test('3,000 barrels that each re-export the same 10,000 names', () => {
  const project = createProject({
    'entry.js': createList(
      3000,
      index => `import { v${index} } from "./barrel${index}.js"; total += v${index}[0]`,
    ).join('\n'),
    'names.js': createList(10_000, index => `export const v${index} = [1]`).join('\n'),
    ...Object.fromEntries(createList(3000, index => [`barrel${index}.js`, 'export * from "./names.js"'])),
  })
  const [total, peakKilobytes] = JSON.parse(
    runInChildProcess(project, async rbundle => {
      const { outputFiles } = await rbundle.build({
        entryPoints: ['entry.js'],
        bundle: true,
        format: 'esm',
        write: false,
      })
      console.log([new Function('total', `${outputFiles[0].text}; return total`)(0), process.resourceUsage().maxRSS])
    }),
  )
  expect(total).toBe(3000)
  expect(peakKilobytes).toBeLessThan(400_000)
})

test('40,000 imports, each with its own `external` pattern', () => {
  const output = runInChildProcess(createProject(), async rbundle => {
    const indices = Array.from({ length: 40_000 }, (_, index) => index)
    const contents = indices.map(index => `export { a as a${index} } from "p${index}/x"`).join('\n')
    const external = indices.map(index => `p${index}/*`)
    const { outputFiles } = await rbundle.build({
      stdin: { contents },
      external,
      bundle: true,
      format: 'esm',
      write: false,
    })
    console.log(outputFiles[0].text.match(/^import /gm).length)
  })
  expect(output).toBe('40000')
})

test('10,000 modules that one barrel re-exports with `export *`', async () => {
  const names = createList(10_000, index => `icon${index}`)
  const project = createProject({
    'entry.js': `export { ${names} } from 'icons'`,
    'node_modules/icons/package.json': '{ "sideEffects": false }',
    'node_modules/icons/index.js': names.map(name => `export * from './${name}.js'`).join('\n'),
    ...Object.fromEntries(names.map(name => [`node_modules/icons/${name}.js`, `export const ${name} = '${name}'`])),
  })
  const stdout = runInChildProcess(project, rbundle => {
    const { outputFiles } = rbundle.buildSync({ entryPoints: ['entry.js'], bundle: true, format: 'esm', write: false })
    console.log(outputFiles[0].text.match(/= "icon\d+"/g).length)
  })
  expect(stdout).toBe('10000')
})

test('50,000 CSS rules with the same selector, or in the same @media query', () => {
  const stdout = runInChildProcess(createProject(), rbundle => {
    for (const createRule of [
      index => `:root{--token-${index}:1px}`,
      index => `@media print{.item-${index}{top:${index}px}}`,
    ]) {
      const source = Array.from({ length: 50_000 }, (_, index) => createRule(index)).join('\n')
      console.log(rbundle.transformSync(source, { loader: 'css', minify: true }).code.match(/:root|@media/g).length)
    }
  })
  expect(stdout).toBe('1\n1')
})

test('100,000 JSX elements on one non-ASCII line, with jsxDev', () => {
  const stdout = runInChildProcess(createProject(), rbundle => {
    const source = `<svg>${'<text>é</text>'.repeat(100_000)}</svg>`
    const { code } = rbundle.transformSync(source, { loader: 'jsx', jsx: 'automatic', jsxDev: true })
    console.log(code.includes(`columnNumber: ${source.lastIndexOf('<text>') + 1}`))
  })
  expect(stdout).toBe('true')
})
