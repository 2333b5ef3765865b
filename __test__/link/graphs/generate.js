// Generates random module graphs whose modules log their evaluation order and the values of their imports.
'use strict'

const { createList } = require('../../support/index.js')
const { generatePackage } = require('./package.js')

/** Globals that generated code uses. */
const SHADOWED_NAMES = [
  'Promise',
  'Object',
  'Symbol',
  'Map',
  'Error',
  'self',
  '__chunks',
  '__chunk1',
  '__strict',
  '__toESM',
  'undefined',
]

/**
 * Returns the `files` and `entries` of a graph, and whether it has top-level await or main-module checks. The graph of
 * an app is larger and sparser, has more `import()` calls, and usually has no exports in its entry points.
 */
function generateGraph(random, { isApp = false } = {}) {
  const moduleCount = isApp ? 5 + random.nextInt(10) : 2 + random.nextInt(7)
  const importRate = isApp ? 0.5 : 1
  const hasTopLevelAwait = random.nextBoolean(0.35)
  const hasCycles = random.nextBoolean(0.4)
  const entryCount = 1 + random.nextInt(Math.min(3, moduleCount - 1))
  const modules = Array.from({ length: moduleCount }, (_, id) => {
    const isCommonJs = id >= entryCount && random.nextBoolean(0.2)
    return { id, isCommonJs, file: `m${id}.${isCommonJs ? 'cjs' : 'mjs'}` }
  })
  const hasExports = module => !isApp || module.id >= entryCount || module.id === 1
  const pickDependencies = module =>
    random.shuffle(
      modules
        .filter(other => other !== module && (other.isCommonJs || !module.isCommonJs))
        .filter(other => random.nextBoolean(importRate * (other.id > module.id ? 0.4 : hasCycles ? 0.15 : 0))),
    )
  const hasMainGuards = !isApp && !hasTopLevelAwait && random.nextBoolean(0.05)
  const styles = random.nextBoolean(isApp ? 0.8 : 0.4) ? createList(isApp ? 8 : 3, index => `s${index}.css`) : []
  const purePackage =
    random.nextBoolean(0.6) &&
    generatePackage(random, [...modules.slice(entryCount).map(module => module.file), ...styles])
  const pickShadowedNames = (...extraNames) =>
    random.nextBoolean(0.4) ? [...SHADOWED_NAMES, ...extraNames].filter(() => random.nextBoolean(0.4)) : []
  const declareShadows = () => pickShadowedNames().map(name => `const ${name} = 'shadow'; keep(${name})`)

  function generateCommonJs(module) {
    const requires = pickDependencies(module).map(other => `log('${module.id} got', require('./${other.file}').count)`)
    return [
      `log('${module.id} starts', (function () { return typeof this })() === 'object' || FORMAT_IS_STRICT)`,
      ...declareShadows(),
      hasMainGuards ? `log('${module.id} is main', require.main === module)` : '',
      `exports.count = ${module.id}`,
      ...requires,
      `exports.bump = () => 'commonjs ${module.id}'`,
    ]
  }

  function generateEsModule(module) {
    const importStatements = []
    const body = []
    for (const other of pickDependencies(module)) {
      const specifierText = `'./${other.file}'`
      const local = `v${other.id}`
      const kinds = ['bare', 'named', 'namespace', ...(hasExports(module) ? ['reexport', 'star'] : [])]
      const kind = hasExports(other) ? random.pick(kinds) : 'bare'
      if (kind === 'bare') importStatements.push(`import ${specifierText}`)
      else if (other.isCommonJs) {
        importStatements.push(`import ${local} from ${specifierText}`)
        body.push(`log('${module.id} sees', ${local}?.count)`)
      } else if (kind === 'named') {
        importStatements.push(`import { count as ${local}, bump as bump${other.id} } from ${specifierText}`)
        body.push(random.nextBoolean(0.5) ? `bump${other.id}()` : '', `log('${module.id} sees', ${local})`)
      } else if (kind === 'namespace') {
        importStatements.push(`import * as ${local} from ${specifierText}`)
        body.push(random.nextBoolean(0.5) ? `log('${module.id} sees', ${local}.count)` : `log(listKeys(${local}))`)
      } else if (kind === 'reexport')
        importStatements.push(`export { count as from${module.id}_${other.id} } from ${specifierText}`)
      else importStatements.push(`export * from ${specifierText}`)
    }
    const insertImport = statement => importStatements.splice(random.nextInt(importStatements.length + 1), 0, statement)
    for (const file of styles.filter(() => random.nextBoolean(0.3 * importRate))) insertImport(`import './${file}'`)
    if (purePackage && random.nextBoolean(0.6)) {
      const { specifier, name, projectImports } = purePackage.pickImport()
      insertImport(`import { ${name} as value } from '${specifier}'`)
      importStatements.push(...projectImports.map(file => `import './${file}'`))
      if (random.nextBoolean(0.8)) body.push(`log('${module.id} computes', value)`)
    }
    if (hasMainGuards) body.push(`log('${module.id} is main', import.meta.main)`)
    body.push(...declareShadows())
    const isSilent = module.id >= entryCount && random.nextBoolean(0.25)
    const lines = isSilent ? [] : [`log('${module.id} starts', (function () { return typeof this })())`, ...body]
    if (hasTopLevelAwait && random.nextBoolean(0.35))
      lines.push(`await pause(${module.id})`, `log('${module.id} resumes')`)
    const callCount = isApp ? random.nextInt(module.id < entryCount ? 6 : 2) : Number(random.nextBoolean(0.25))
    for (let index = 0; index < callCount; index++) {
      const { file, isCommonJs } = random.pick(isApp && random.nextBoolean(0.95) ? modules.slice(entryCount) : modules)
      const callback = isCommonJs
        ? 'm => m.default.count'
        : random.pick(['m => m.count', '({ count }) => count', 'm => listKeys(m)'])
      lines.push(`later((${pickShadowedNames('require')}) => import('./${file}').then(${callback}))`)
    }
    if (!hasExports(module)) return [...importStatements, ...lines, 'export {}']
    return [
      ...importStatements,
      `export var count = ${module.id}`,
      `export var own${module.id}`,
      'export function bump() { count++ }',
      ...lines,
    ]
  }

  const files = Object.fromEntries(
    modules.map(module => [
      module.file,
      `${(module.isCommonJs ? generateCommonJs : generateEsModule)(module).join(';\n')};\n`,
    ]),
  )
  for (const file of styles) files[file] = `.${file.replace('.css', '')} { color: red }`
  return {
    files: { ...files, ...purePackage.files },
    hasTopLevelAwait,
    hasMainGuards,
    entries: modules.slice(0, entryCount).map(module => module.file),
  }
}

module.exports = { generateGraph }
