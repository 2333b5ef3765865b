// Random programs that use every construct that coverage counts, with ignore hints in random positions.
'use strict'

/** Returns a terminating script that calls `log` as it runs. `random` is a seeded generator. */
function generateProgram(random) {
  let nameCount = 0
  const createName = () => `v${nameCount++}`
  const createHint = (kind = 'next') => {
    if (!random.nextBoolean(0.07)) return ''
    return random.pick([`/* istanbul ignore ${kind} */ `, `/*istanbul  ignore ${kind}: reason*/ /* é😀 */ `])
  }

  function createExpression(depth) {
    if (depth <= 0) return createHint() + random.pick(['log(0)', 'log(1)', 'log(null)', 'log("😀")'])
    const createOperand = () => createExpression(depth - 1)
    const createBody = () =>
      `{ ${random.pick(['', '"use strict"; '])}${createStatements(depth - 1)} return (${createOperand()}); }`
    return `${createHint()}(${createHint()}${random.pick([
      () => `${createOperand()} ${random.pick(['&&', '||', '??', '+', ','])} ${createOperand()}`,
      () => `${createOperand()} && ${createOperand()} || ${createOperand()}`,
      () => `${createOperand()} ? ${createOperand()} : ${createOperand()}`,
      () =>
        `call(${createHint()}(${createHint()}a = ${createOperand()}, { ${createHint()}b = ${createOperand()} } = {}) => ${createOperand()})`,
      () => `call(${createHint()}function ${random.pick(['', 'named'])}() ${createHint()}${createBody()})`,
      () =>
        `{ ${createHint()}method() ${createBody()}, ${createHint()}get x() ${createBody()}, ${createHint()}y: () => ${createOperand()} }.x`,
      () => `new (class { ${createHint()}a = ${createOperand()}; ${createHint()}static #b = ${createOperand()}; ${createHint()}#c() ${createBody()}
        ${createHint()}static { ${createStatements(depth - 1)} } ${createHint()}constructor() ${createBody()} })() && 1`,
    ])()})`
  }

  function createBody(depth) {
    return (
      createHint() +
      (random.nextBoolean(0.5) ? `{ ${createStatements(depth)} }` : `log(${createExpression(depth - 1)});`)
    )
  }

  function createStatement(depth) {
    const createValue = () => createExpression(depth - 1)
    const name = createName()
    if (depth <= 0) return `${createHint()}log(2);`
    return (
      createHint() +
      random.pick([
        () => `log(${createValue()});`,
        () =>
          `const ${createHint()}${name} = ${createValue()}, ${createName()} = ${createHint()}() => ${createValue()}, [${createName()} = ${createValue()}] = [];`,
        () => `${createHint('if')}${createHint('else')}if (${createValue()}) ${createBody(depth - 1)}`,
        () =>
          `${createHint('else')}if (${createValue()}) ${createBody(depth - 1)} else ${createHint('if')}if (${createValue()}) ${createBody(depth - 1)} else ${createBody(depth - 1)}`,
        () =>
          `${name}: for (${createHint()}let i = 0; i < 2; i++) { if (${createValue()}) continue ${name}; ${createStatements(depth - 1)} }`,
        () => `for (const item of [1, 2]) ${createBody(depth - 1)}`,
        () => `do ${createBody(depth - 1)} while (log(0));`,
        () =>
          `switch (${createValue()}) { ${createHint()}case 0: ${createHint()}case 1: ${createBody(depth - 1)} break; ${createHint()}default: ${createBody(depth - 1)} }`,
        () =>
          `try ${createHint()}{ if (${createValue()}) throw 1; ${createStatements(depth - 1)} } catch ${createHint()}{ ${createStatements(depth - 1)} }`,
        () => `function ${name}() { ${createStatements(depth - 1)} } ${random.pick(['', `${name}();`])}`,
      ])()
    )
  }

  function createStatements(depth) {
    return Array.from({ length: 1 + random.nextInt(2) }, () => createStatement(depth)).join(
      random.pick(['\n', '\r\n', ' ']),
    )
  }

  return `const call = callback => log(1) && callback();\n${createStatements(3)}`
}

module.exports = { generateProgram }
