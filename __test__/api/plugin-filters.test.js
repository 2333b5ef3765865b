// Plugin filters have JavaScript's meaning, and no filter hangs a build.
'use strict'

const { getErrors, createProject, createRandom, rbundle } = require('../support/index.js')

/** A backtracking matcher needs about 2 ** 50 steps to reject this. */
const SLOW_PREFIX = 'a'.repeat(50)

/** Returns, for each of `filters`, the `specifiers` that its `onResolve` callback receives. */
async function findMatches(filters, specifiers) {
  const matches = filters.map(() => new Set())
  const setup = build => {
    for (const [index, filter] of filters.entries()) {
      build.onResolve({ filter }, ({ path }) => void matches[index].add(path))
    }
    build.onResolve({ filter: /(?:)/ }, () => ({ external: true }))
  }
  const contents = specifiers.map(specifier => `import ${JSON.stringify(specifier)}`).join('\n')
  await rbundle.build(
    createProject().createOptions({ stdin: { contents }, write: false, plugins: [{ name: 'filters', setup }] }),
  )
  return matches.map(received => specifiers.filter(specifier => received.has(specifier)))
}

test.each([
  [/^\.\/([\w-]+\/?)+\.svg$/, [`./${SLOW_PREFIX}.svg`], [`./${SLOW_PREFIX}.js`, `./${SLOW_PREFIX}é.svg`]],
  [/^(\w+)+\.svg$|\.PNG$/i, [`${SLOW_PREFIX}.png`], [`${SLOW_PREFIX}.gif`]],
  [/^(\p{L}+)+$|😀$/u, [`${SLOW_PREFIX}é😀`], [`${SLOW_PREFIX}é1`]],
  [/^(?!.*private)(\w+\/?)+\.svg$/, [`${SLOW_PREFIX}.svg`], [`${SLOW_PREFIX}.js`, `${SLOW_PREFIX}/private.svg`]],
  [/(\w+)+\.svg$/y, [`${SLOW_PREFIX}.svg`], [`${SLOW_PREFIX}.js`, './a.svg']],
  [/^(\w)(\w+)+\1\.svg$/, [`${SLOW_PREFIX}.svg`], [`${SLOW_PREFIX}.js`]],
])('%s is matched without exponential backtracking', async (filter, accepted, rejected) => {
  expect(await findMatches([filter], [...accepted, ...rejected])).toEqual([accepted])
})

test('a filter that requires exponential backtracking is an error', async () => {
  const [error] = await getErrors(findMatches([/^(\w+)+(?=\.svg)/], [`${SLOW_PREFIX}.js`]))
  expect(error.text).toContain(String.raw`/^(\w+)+(?=\.svg)/ needs more than 1000000 backtracking steps`)
  expect(error.location).toMatchObject({ file: '<stdin>', line: 1 })
})

test('mangleProps is matched without exponential backtracking', async () => {
  const { code } = await rbundle.transform(`x.${SLOW_PREFIX}; x.${SLOW_PREFIX}$`, { mangleProps: /^(\w+_?)+\$$/ })
  expect(code).toBe(`x.${SLOW_PREFIX};\nx.a;\n`)
})

test('random filters match as they do in JavaScript, also in the linear-time matcher', async () => {
  const { pick, nextInt, nextBoolean } = createRandom(1)
  const atoms = String.raw`a B k é É . \. \w \W \d \s \S [a-c] [^a] [^] [] [\w\-] [é\d] \x41 \u00e9 \/ \n`.split(' ')
  const generateSequence = depth => Array.from({ length: 1 + nextInt(3) }, () => generateTerm(depth)).join('')
  function generateTerm(depth) {
    if (nextBoolean(0.15)) return pick(['^', '$', '\\b', '\\B'])
    const isGroup = depth > 0 && nextBoolean(0.3)
    const atom = isGroup
      ? `(${pick(['', '?:', '?i:', '?-i:', '?s:'])}${generateSequence(depth - 1)}|${generateSequence(depth - 1)})`
      : pick(atoms)
    return atom + pick(['', '', '', '*', '+', '?', '{2}', '{1,2}?'])
  }
  const generateText = () => Array.from({ length: 1 + nextInt(5) }, () => pick([...'aAbBcK1 .-/éÉ'])).join('')
  const texts = [...new Set(Array.from({ length: 12 }, generateText))]
  const patterns = Array.from(
    { length: 60 },
    () => new RegExp(generateSequence(2), pick(['', 'i', 's', 'm', 'iu', 'v'])),
  )
  // The first alternative never matches, and exhausts the backtracking budget.
  const filters = patterns.map(({ source, flags }) => new RegExp(`^(?:_+)+%|${source}`, flags))
  const specifiers = texts.map(text => '_'.repeat(11) + text)
  const matches = await findMatches(filters, specifiers)
  patterns.forEach((pattern, index) => {
    expect({ pattern, matches: matches[index] }).toEqual({
      pattern,
      matches: specifiers.filter(specifier => pattern.test(specifier)),
    })
  })
})
