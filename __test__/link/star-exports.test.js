// Names through `export *`, in graphs with diamonds, cycles, shadowing and ambiguity.
'use strict'

const { createList, createProject, createRandom } = require('../support/index.js')

/** ECMA-262's ResolveExport: the modules whose export of `name` is visible from the module at `index`. */
function findVisibleExporters(modules, index, name, visited = new Set()) {
  if (visited.has(index)) return []
  visited.add(index)
  const { names, starTargets } = modules[index]
  return names.includes(name)
    ? [index]
    : starTargets.flatMap(target => findVisibleExporters(modules, target, name, visited))
}

test.each(createList(12, seed => seed))('random graph %i has the exports that ECMA-262 specifies', async seed => {
  const { nextInt, nextBoolean } = createRandom(seed)
  const [moduleCount, allNames] = [14, [...'abcdefgh']]
  const pickTarget = index =>
    nextBoolean(0.1) ? nextInt(moduleCount) : Math.min(index + 1 + nextInt(5), moduleCount - 1)
  const modules = createList(moduleCount, index => ({
    names: allNames.filter(() => nextBoolean(0.15)),
    starTargets: createList(nextInt(4), () => pickTarget(index)),
  }))
  const expected = modules.map((_, index) =>
    Object.fromEntries(
      allNames.flatMap(name => {
        const exporters = findVisibleExporters(modules, index, name)
        return exporters.length === 1 ? [[name, exporters]] : []
      }),
    ),
  )
  const files = Object.fromEntries(
    modules.map(({ names, starTargets }, index) => [
      `m${index}.js`,
      [
        ...starTargets.map(target => `export * from "./m${target}.js"`),
        ...names.map(name => `export const ${name} = [${index}]`),
      ].join('\n'),
    ]),
  )
  const imports = createList(moduleCount, index => `import * as m${index} from "./m${index}.js"`).join('\n')
  // Named imports from one module include only the modules on the path to each export.
  const names = Object.keys(expected[0])
  const project = createProject({
    'all.js': `${imports}\nconsole.log(JSON.stringify([${createList(moduleCount, index => `m${index}`)}]))`,
    'named.js': `import { ${names} } from "./m0.js"\nconsole.log(JSON.stringify({ ${names} }))`,
    'package.json': '{ "type": "module", "sideEffects": false }',
    ...files,
  })
  const evaluateBundle = async entry => {
    let loggedValue
    new Function('console', await project.buildToString({ entryPoints: [entry] }))({
      log: json => (loggedValue = JSON.parse(json)),
    })
    return loggedValue
  }
  expect(await evaluateBundle('all.js')).toEqual(expected)
  expect(await evaluateBundle('named.js')).toEqual(expected[0])
})
