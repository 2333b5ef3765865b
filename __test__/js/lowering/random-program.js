// Generates random programs that combine control flow, closures, `yield` and `await`.
'use strict'

/** `kind` is `function*`, `async function` or `async function*`. Every generated loop terminates. */
function generateProgram({ nextInt, nextBoolean, pick }, kind) {
  let nextId = 0
  const suspendKeywords = [...(kind.includes('*') ? ['yield'] : []), ...(kind.includes('async') ? ['await'] : [])]

  function generateExpression(scope, depth) {
    const generateOperand = () => generateExpression(scope, depth - 1)
    const pickVariable = () => pick(scope.variables)
    if (depth <= 0) return pick([pickVariable, pickVariable, () => nextInt(4), () => 'box.p', () => 'null'])()
    return pick([
      () => `(${pick(suspendKeywords)} ${generateOperand()})`,
      () => `(${pick(suspendKeywords)} ${generateOperand()})`,
      () => `log(${++nextId}, ${generateOperand()})`,
      () => `(${generateOperand()} ${pick(['+', '-', '&&', '||', '??', ',', '==='])} ${generateOperand()})`,
      () => `(${generateOperand()} ? ${generateOperand()} : ${generateOperand()})`,
      () => `(${pick([pickVariable(), 'box.p'])} ${pick(['=', '+=', '||=', '??='])} ${generateOperand()})`,
      () => `${pickVariable()}++`,
      () => `box${pick(['.', '?.'])}add(${generateOperand()}, ...[${generateOperand()}])`,
      () => `[${generateOperand()}, ${generateOperand()}][${nextInt(2)}]`,
      () =>
        `({ a: ${generateOperand()}, ['b']: ${generateOperand()}, get c() { return ${pickVariable()} } }).${pick(['a', 'b', 'c'])}`,
      () => `([${pickVariable()} = ${generateOperand()}, { p: ${pickVariable()} }] = steps(undefined, box), 1)`,
      () => `later.push(() => ${pickVariable()}${pick(['', '++'])})`,
    ])()
  }

  function generateBlock(scope, depth) {
    const name = `v${++nextId}`
    const hasDeclaration = nextBoolean(0.5)
    const innerScope = hasDeclaration ? { ...scope, variables: [...scope.variables, name] } : scope
    const statements = Array.from({ length: 1 + nextInt(3) }, () => generateStatement(innerScope, depth - 1))
    return `{ ${hasDeclaration ? `let ${name}${nextBoolean(0.8) ? ` = ${generateExpression(scope, 1)}` : ''};` : ''} ${statements.join('\n')} }`
  }

  function generateStatement(scope, depth) {
    const generateValue = () => generateExpression(scope, 1 + nextInt(2))
    if (depth <= 0 || nextBoolean(0.3)) {
      if (nextBoolean(0.85)) return `log(${++nextId}, ${generateValue()});`
      return `if (${generateValue()}) ${pick([...scope.jumps, ...scope.jumps, `return ${generateValue()}`, `throw ${generateValue()}`])};`
    }
    const [name, label] = [`v${++nextId}`, `l${nextId}`]
    const scopeWithName = { ...scope, variables: [...scope.variables, name] }
    const generateLoopBody = outerScope =>
      generateBlock(
        { ...outerScope, jumps: [...outerScope.jumps, 'break', 'continue', `break ${label}`, `continue ${label}`] },
        depth,
      )
    const caseScope = { ...scope, jumps: [...scope.jumps, 'break'] }
    return pick([
      () => `if (${generateValue()}) ${generateBlock(scope, depth)} else ${generateBlock(scope, depth)}`,
      () =>
        `${label}: for (let ${name} = 0, n = 0; n++ < 2; ${name}++, ${generateExpression(scopeWithName, 1)}) ${generateLoopBody(scopeWithName)}`,
      () =>
        `${label}: for ${kind.includes('async') && nextBoolean(0.5) ? 'await' : ''} (let ${name} of steps(1, 2)) ${generateLoopBody(scopeWithName)}`,
      () => `${label}: for (let ${name} in { 1: 0, 2: 0 }) ${generateLoopBody(scopeWithName)}`,
      () => `{ let n = 0; ${label}: do ${generateLoopBody(scope)} while (${generateValue()}, n++ < 1) }`,
      () => `${label}: ${generateBlock({ ...scope, jumps: [...scope.jumps, `break ${label}`] }, depth)}`,
      () =>
        `switch (${generateValue()}) { case ${generateValue()}: ${generateBlock(caseScope, depth)} default: ${generateBlock(caseScope, depth)} case 1: ${generateBlock(caseScope, depth)} }`,
      () =>
        `try ${generateBlock(scope, depth)} catch (${name}) ${generateBlock(scopeWithName, depth)} ${nextBoolean(0.5) ? `finally ${generateBlock(scope, depth)}` : ''}`,
      () => `try ${generateBlock(scope, depth)} finally ${generateBlock(scope, depth)}`,
    ])()
  }

  const iteratorMethods = Array.from({ length: 25 }, (_, index) =>
    index > 1 && nextBoolean(0.1) ? pick(['throw', 'return']) : 'next',
  )
  return `
    const later = [], box = { p: 1, add(a, b) { return this.p + a + b } }
    const steps = (...values) => ({ [Symbol.iterator]: () => ({ next: () => ({ done: !values.length, value: values.shift() }), return: () => log('close', {}) }) })
    ${kind} main(x, y = 2) { ${generateBlock({ variables: ['x', 'y'], jumps: [] }, 3)} ${generateBlock({ variables: ['x', 'y'], jumps: [] }, 3)} }
    (async () => {
      const result = main(1)
      for (const [index, method] of ${JSON.stringify(kind.includes('*') ? iteratorMethods : ['then'])}.entries()) {
        try { log(await (method === 'then' ? result : result[method](index))) } catch (error) { log('threw', error) }
      }
      log(later.map(read => read()), box.p)
    })()`
}

module.exports = { generateProgram }
