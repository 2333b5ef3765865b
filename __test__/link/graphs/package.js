// A random package without side effects, whose modules may be barrels and may import the project's modules.
'use strict'

const DIRECTORY = 'node_modules/pure'

/** `projectFiles` are the modules and style sheets with side effects that the package may import. */
function generatePackage(random, projectFiles) {
  const moduleCount = 2 + random.nextInt(6)
  const modules = Array.from({ length: moduleCount }, (_, id) => ({
    id,
    exports: [`p${id}`],
    imports: [],
    projectImports: [],
  }))
  const files = { [`${DIRECTORY}/package.json`]: '{ "type": "module", "sideEffects": false }' }
  for (const module of modules.toReversed()) {
    const isBarrel = module.id === 0 || random.nextBoolean(0.3)
    const [statements, operands] = [[], []]
    for (const other of modules.filter(other => other !== module)) {
      if (!random.nextBoolean(other.id > module.id ? 0.55 : 0.15)) continue
      const specifierText = `'./p${other.id}.js'`
      module.imports.push(other)
      if (!isBarrel || other.id < module.id) {
        statements.push(`import { p${other.id} } from ${specifierText}`)
        if (random.nextBoolean(0.7)) operands.push(`p${other.id}`)
      } else if (random.nextBoolean(0.25)) {
        statements.push(`export * from ${specifierText}`)
        module.exports.push(...other.exports)
      } else {
        const alias = `from${module.id}_${other.id}`
        statements.push(`export { ${random.pick(other.exports)} as ${alias} } from ${specifierText}`)
        module.exports.push(alias)
      }
    }
    module.projectImports = projectFiles.filter(() => random.nextBoolean(0.15))
    statements.push(...module.projectImports.map(file => `import '../../${file}'`))
    // In a cycle, an operand is undefined if its module has not run yet.
    const declaration = `export var p${module.id} = [${[module.id, ...operands]}].join('+')`
    files[`${DIRECTORY}/p${module.id}.js`] = [...random.shuffle(statements), declaration].join(';\n')
  }

  /**
   * Returns an import of the package, and the project files that the importer must import to have the same side
   * effects.
   */
  function pickImport() {
    const target = random.nextBoolean(0.6) ? modules[0] : random.pick(modules)
    const reachable = new Set([target])
    for (const module of reachable) {
      for (const other of module.imports) reachable.add(other)
    }
    const projectImports = [...reachable].flatMap(module => module.projectImports)
    return {
      specifier: `pure/p${target.id}.js`,
      name: random.pick(target.exports),
      projectImports: random.shuffle(projectImports),
    }
  }
  return { files, pickImport }
}

module.exports = { generatePackage }
