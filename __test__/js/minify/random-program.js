// Generates random programs in the shapes that the minifier rewrites. trace.js defines the globals that they use.
'use strict'

const LITERALS = [
  '0',
  '1',
  '2',
  '-1',
  '-0',
  '1.5',
  '255',
  '1e21',
  'NaN',
  'Infinity',
  '1n',
  'true',
  'false',
  'null',
  'undefined',
  'void 0',
  '""',
  '"a"',
  '"0"',
  '"u"',
  '"undefined"',
  '"`${"',
  '`b`',
  '[]',
  '{}',
  '/a/',
  'symbol',
]
const OPERATORS = '+ + + - * / % ** & | ^ << >> >>> < <= > >= == != === !== === !== && && || || ?? in instanceof'.split(
  ' ',
)
const ASSIGNMENTS = '= = = = += -= |= &&= ||= ??='.split(' ')

// The placeholders of a template:
//   E expression    T test              L literal           K property key
//   S statement     B statement list    J jump statement    F parameters and body of a function
// These expand to the same text throughout one template:
//   V variable to read     W variable to assign    X expression    Y statement
//   D declared variable    I variable that is in scope only in the nested statements
const TESTS = [
  'E',
  'E',
  'V',
  '!E',
  '!!E',
  '!(T)',
  'T && T',
  'T || T',
  '!(T && T)',
  '!(T || T)',
  'V == null',
  'V != null',
  'V === null || V === undefined',
  'V !== void 0 && V !== null',
  'T || V === null || V === void 0',
  'null == E',
  'typeof V === "undefined"',
  'typeof missing !== "undefined"',
  '"undefined" == typeof E',
  '(E & 3) !== 0',
  '(E >>> 1) == 0',
  'E === L',
  'typeof V === "object" && V !== null',
  'E !== L',
  'E < E',
  'T ? L : E',
  'T ? E : L',
  'T && L',
  'T || L',
  '(W = E)',
  '(E, T)',
]
const EXPRESSIONS = [
  'T',
  'T',
  'log(E)',
  'log(E, E)',
  'log(E, ...[E])',
  'spy.a',
  'spy[E]',
  'V.a',
  'V["b"]',
  'V?.a.b',
  '(V?.a).b',
  'V(E)',
  'V?.(E)',
  'spy.a(E)',
  '(0, spy.a)(E)',
  '(T ? spy.a : spy.a)(E)',
  '(L || spy.a)(E)',
  '(E, spy.a)`t`',
  'new spy(E)',
  'delete V.a',
  'delete (L, V.a)',
  'typeof (L, missing)',
  'typeof E',
  'void E',
  '-E',
  '+E',
  '~E',
  'W++',
  '--W',
  'spy.a++',
  'V.a = V.a + E',
  'V.a ?? (V.a = E)',
  'this.a = this.a || E',
  'W = W + E',
  'W = W || E',
  'W || (W = E)',
  'W ?? (W = E)',
  'spy.a = E',
  'V[E] = E',
  '!([W, spy.a] = [E, E])',
  '!({ a: W = E } = spy)',
  '(T) ? E : E',
  '(T) ? X : X',
  '(T) ? true : false',
  '(T) ? false : E',
  '(T) ? E : true',
  '(T) ? true : E',
  '(T) ? E : false',
  'V ? V : E',
  'V ? E : V',
  '(W = E) ? W : E',
  '(T) ? ((T) ? E : X) : X',
  '(T) ? X : (T) ? X : E',
  '(T) ? X : (T) ? E : X',
  '(T) ? (E, X) : X',
  '(T) ? X : (E, X)',
  '(T) ? E || X : X',
  '(T) ? W = E : W = E',
  '(T) ? V.a = E : V.a = E',
  '(T) ? V(E, X) : V(E, X)',
  'V == null ? E : V',
  'V != null ? V.a(E).b : undefined',
  'V == null ? void 0 : V(E)',
  'V == null ? void 0 : (V?.a).b',
  '(W = E) === null || W === void 0 ? void 0 : W.a',
  '(W = spy.a) == null ? void 0 : W()',
  '(V == null ? void 0 : V.a)(E)',
  '(W = E) !== null && W !== void 0 ? W : E',
  '`a${E}b${L}${E}`',
  'E + "a" + L',
  '`${E}a` + `b${E}`',
  'E + "a" + `${E}`',
  'L + `${E}`',
  '"a".concat(E, L).concat(E)',
  '"".concat(E, E)',
  '[E, , E]',
  '[...[E]]',
  '{ K: E, K: E }',
  '{ ...E, a: E }',
  '{ get a() { return log(1) }, K: E }',
  'Boolean(E)',
  'String(E)',
  'new Error(E)',
  'new Set([E])',
  'Math.max(E, L)',
  '(() => E)()',
  '((a = log(2)) => {})(E)',
  '(function () {})(E)',
  'function F',
  '(function F)(E, E)',
  'class { static K = V; K() {} }',
  'this',
  'arguments[0]',
  'changing',
  'missing',
  '/* @__PURE__ */ Array.of(E)',
]
const STATEMENTS = [
  'E;',
  'E;',
  'log(V);',
  'log(E);',
  'W = E;',
  'var D = E;',
  'let D = E;',
  'const D = E;',
  'const D = L;',
  'var D = L;',
  'var D;',
  'let D;',
  'var D; D = E;',
  'let D; D = L;',
  'var W = E;',
  'const { a: D } = E;',
  'function D F',
  'function D() {}',
  'const D = () => {};',
  'class D { static a = log(V) }',
  'if (T) S',
  'if (T) S else S',
  'if (T) { B } else { B }',
  'if (T) J',
  'if (T) J',
  'if (T) { B J }',
  'if (T) { B } else J',
  'if (T) J else J',
  'if (T) { if (T) S } else S',
  'if (T) { Y } else if (T) { Y }',
  'if (T) return X; if (T) return X;',
  'if (L) { B }',
  'if (V != null) V.a(E);',
  'if (W == null) W = E;',
  '{ B }',
  'J',
  'try { B } catch (I) { B }',
  'try { B } finally { B }',
  'try { B } catch (I) { B }',
  'switch (E) { case L: B case L: Y break; case E: Y break; default: B }',
  'switch (E) { default: B case L: B break; case L: }',
  'switch (E) { case L: B case L: default: B }',
  'label: { B }',
]
const LOOPS = [
  'for (let I = 0; tick() && I < 2; I++) { B }',
  'for (var I = E; tick() && (T); ) { B break; }',
  'while (true) { if (T) break; tick(); B }',
  'for (const I of [E, E]) { B }',
  'for (var I in E) S',
  'do { B } while (tick() && (T));',
  'label: for (const I of [1, 2]) { B }',
]

const TERMINATING_TEMPLATES = /^(J|missing|symbol|1n|in|instanceof|typeof \(L.*|V[.[(].*|.*J else J|throw E;)$/

/**
 * Returns the body of a function or module in which `a` and `b` are declared. No `let` is read before its declaration.
 */
function generateProgram({ nextInt, nextBoolean, pick: pickAny }, isModule = false) {
  let nextId = 0

  function pick(templates) {
    const template = pickAny(templates)
    return TERMINATING_TEMPLATES.test(template) && nextBoolean(0.8) ? pick(templates) : template
  }

  /**
   * `scope` lists the `readable` and `writable` variables, the valid `jumps`, and `singleUse` variables to read once.
   */
  function expandTemplate(template, scope, depth) {
    if (scope.isModule) template = template.replace(/return(;?)/g, (_, end) => (end ? 'throw 0;' : 'throw'))
    if (isModule) template = template.replace(/this|arguments/g, 'spy')
    const substitutions = {}
    let innerScope = scope
    const memoize = (letter, generate) => (substitutions[letter] ??= generate())
    const placeholders = {
      E: () => generateExpression(innerScope, depth - 1),
      T: () => (depth > 0 ? expandTemplate(pick(TESTS), innerScope, depth - 1) : generateExpression(innerScope, 0)),
      L: () => `(${pick(LITERALS)})`,
      K: () =>
        pick(['a', '"b"', '"1"', '["a"]', '["__proto__"]', '[-1]', `[${generateExpression(innerScope, depth - 1)}]`]),
      V: () => memoize('V', () => scope.singleUse.pop() ?? pick(scope.readable)),
      W: () => memoize('W', () => pick(template.startsWith('var') ? ['a', 'b'] : scope.writable)),
      X: () => memoize('X', () => generateExpression(scope, depth - 1)),
      Y: () => memoize('Y', () => expandTemplate(pick(['log(E);', 'J']), scope, depth - 1)),
      D: () => memoize('D', () => `v${nextId++}`),
      I: () => memoize('I', () => `v${nextId++}`),
      J: () =>
        expandTemplate(
          pick(['return;', 'return E;', 'return E;', 'return void E;', 'throw E;', ...scope.jumps]),
          scope,
          1,
        ),
      S: () => `{ ${generateStatements(enterBody(), depth - 1, 1)} }`,
      B: () => generateStatements(enterBody(), depth - 1, nextInt(4)),
      F: () =>
        `(a, b) { tick(); ${generateStatements({ ...scope, jumps: [], isModule: false }, depth - 1, nextInt(4))} }`,
    }
    function enterBody() {
      const innerNames = substitutions.I ? [substitutions.I] : []
      innerScope = { ...scope, readable: [...scope.readable, ...innerNames] }
      return innerScope
    }
    const label = `l${nextId++}`
    if (template.startsWith('label')) {
      const jumps = [`break ${label};`, ...(template.includes('for') ? [`continue ${label};`] : [])]
      scope = { ...scope, jumps: [...scope.jumps, ...jumps] }
    }
    const text = template.replace('label', label).replace(/\b[A-Z]\b/g, letter => placeholders[letter]())
    if (substitutions.D) {
      if (nextBoolean(0.5)) scope.singleUse.push(substitutions.D)
      else scope.readable.push(substitutions.D)
      if (/^(var|let)/.test(template) && nextBoolean(0.3)) scope.writable.push(substitutions.D)
      // A `var` can also be read before its initializer runs.
      if (template.startsWith('var') && nextBoolean(0.2)) scope.hoisted.push(substitutions.D)
    }
    return text
  }

  function generateExpression(scope, depth) {
    if (depth > 0 && nextBoolean(0.75)) {
      const operation = nextBoolean(0.8) ? `E ${pick(OPERATORS)} E` : `W ${pick(ASSIGNMENTS)} E`
      return `(${expandTemplate(nextBoolean(0.25) ? operation : pick(EXPRESSIONS), scope, depth)})`
    }
    return expandTemplate(pick(['V', 'V', 'V', 'L', 'L', 'spy', 'log(L)']), scope, 0)
  }

  function generateStatements(outerScope, depth, count) {
    const scope = {
      ...outerScope,
      readable: [...outerScope.readable],
      writable: [...outerScope.writable],
      singleUse: [],
      hoisted: [],
    }
    const lines = Array.from({ length: count }, () => {
      if (depth > 0 && nextBoolean(0.12)) {
        return expandTemplate(pick(LOOPS), { ...scope, jumps: [...scope.jumps, 'break;', 'continue;'] }, depth)
      }
      const template = pick(depth > 0 ? STATEMENTS : STATEMENTS.slice(0, 16))
      return expandTemplate(template, scope, /\b[SBF]\b/.test(template) ? depth : 1 + nextInt(3))
    })
    const earlyReads = scope.hoisted.map(name => [
      `log(early_${name}());`,
      `function early_${name}() { return ${name} }`,
    ])
    return [...earlyReads.map(([call]) => call), ...lines, ...earlyReads.map(([, declaration]) => declaration)].join(
      '\n',
    )
  }

  const scope = { readable: ['a', 'b'], writable: ['a', 'b'], jumps: [], isModule }
  return (nextBoolean(0.5) ? '"use strict";\n' : '') + generateStatements(scope, 3, 3 + nextInt(6))
}

module.exports = { generateProgram }
