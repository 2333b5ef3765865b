// CSS parsing, printing and bundling: @import, url(), source maps and CSS modules.
'use strict'

const { SourceMap } = require('node:module')
const { getErrors, createProject, createRandom, rbundle } = require('../support/index.js')

const transformCss = (text, options) => rbundle.transformSync(text, { loader: 'css', logLevel: 'silent', ...options })
const minifyCss = (text, options) => transformCss(text, { minify: true, ...options }).code.trim()
const bundleCss = async (files, options) =>
  (await createProject(files).buildToString({ outdir: 'out', minifyWhitespace: true, ...options })).trim()

describe('printing', () => {
  test('values are preserved unless they are minified or lowered', () => {
    expect(transformCss('a,b{color:BLUE;width:33.33333333%;&:hover{--x:{a:b}}}').code).toBe(
      'a,\nb {\n  color: BLUE;\n  width: 33.33333333%;\n  &:hover {\n    --x: {a:b};\n  }\n}\n',
    )
  })

  test.each([
    ['gradient-interpolation', 'linear-gradient(90deg in oklab, red, blue)', 'colour spaces'],
    ['gradient-midpoints', 'repeating-conic-gradient(red, 30%, blue)', 'midpoints'],
  ])(
    'a gradient that requires %s is an error if that feature is unsupported',
    async (feature, gradient, description) => {
      const options = { loader: 'css', logLevel: 'silent', supported: { [feature]: false } }
      expect(await getErrors(rbundle.transform(`a { background: ${gradient} }`, options))).toMatchObject([
        { text: `Lowering ${description} in gradients is not supported`, location: { column: 16 } },
      ])
      expect(minifyCss('a { background: linear-gradient(90deg, red 30%, #00f) }', options)).toBe(
        'a{background:linear-gradient(90deg,red 30%,#00f)}',
      )
    },
  )

  test('minification keeps fallback declarations and introduces no range syntax', () => {
    expect(minifyCss('@media (min-width: 1px) { a { height: 100vh; height: 100dvh } }')).toBe(
      '@media (min-width:1px){a{height:100vh;height:100dvh}}',
    )
  })

  test('minification keeps the order of unmodified declarations', () => {
    expect(minifyCss('a { width: 8px; background: url(x); --v: 1 }')).toBe('a{width:8px;background:url(x);--v:1}')
  })

  test.each(['a. b {}', 'a{&-b{}}'])('the invalid selector in %s is a warning', text => {
    expect(transformCss(text).warnings).toMatchObject([{ id: 'css-syntax-error', location: { column: 2 } }])
  })

  test('target lowers syntax and adds vendor prefixes', () => {
    expect(minifyCss('a { user-select: none; & b { color: #abcd } }', { target: 'safari9' })).toBe(
      'a{-webkit-user-select:none;user-select:none}a b{color:rgba(170,187,204,.867)}',
    )
    expect(minifyCss('a { & b { top: 0 } }', { supported: { nesting: false } })).toBe('a b{top:0}')
  })

  test.each([
    ['a{color:red;*zoom:1}', 1],
    ['a{color:red}b$c{top:0}', 1],
    ['@keyframes k{0%{*a:b;top:0}}', 1],
    [`a{margin:0;margin-top:${'min(1px + '.repeat(60)}var(--x)${')'.repeat(60)}!important}`, 0],
    ['@media screen\\9{a{top:0}}', 0],
    ['a{backdrop-filter:blur(1px);-webkit-backdrop-filter:blur(1px)}', 0],
  ])('minification preserves %s', (text, warningCount) => {
    const { code, warnings } = transformCss(text, { minify: true })
    expect([code.trim(), warnings.length]).toEqual([text, warningCount])
  })

  test.each([
    'a{top:0',
    'a{content:"x',
    'a{top:0}}',
    'a{b:c(d',
    'a{b:url(x',
    'a{b:c\\',
    'a{top:0}b',
    '@media x{a$b{',
    '/* open',
    '@x y',
  ])('the malformed input %s does not affect the next file', async broken => {
    for (const minify of [false, true]) {
      const files = { 'main.css': '@import "broken.css"; .next { top: 1px }', 'broken.css': broken }
      const text = await createProject(files).buildToString({ minify, external: ['x'] })
      expect(transformCss(text).code).toMatch(/^\.next \{\n {2}top: 1px;\n\}\n$/m)
    }
  })

  test('output cannot close a style element, and is ASCII by default', () => {
    expect(minifyCss('.π1{content:"</STYLE>é a"}')).toBe('.\\3c0 1{content:"<\\/STYLE>\\e9  a"}')
    expect(minifyCss('.π{top:0}', { charset: 'utf8' })).toBe('.π{top:0}')
  })

  test('lineLimit breaks between rules', () => {
    expect(minifyCss('a{top:1px}b{top:2px}c{top:3px}', { lineLimit: 15 })).toBe('a{top:1px}b{top:2px}\nc{top:3px}')
  })

  test('nesting past the limit is a located error', async () => {
    expect(transformCss(`${'a{'.repeat(100)}top:0${'}'.repeat(100)}`, { minify: true }).code).toContain('top:0')
    for (const opener of ['a{', '(', 'calc(']) {
      const [error] = await getErrors(rbundle.transform(opener.repeat(100_000), { loader: 'css', logLevel: 'silent' }))
      expect(error).toMatchObject({ text: 'This CSS is nested more than 100 levels deep', location: { line: 1 } })
    }
    const [error] = await getErrors(
      rbundle.transform('a,b{'.repeat(30) + 'top:0', { loader: 'css', target: 'safari14', logLevel: 'silent' }),
    )
    expect(error.text).toBe('CSS nesting is causing too much expansion')
  })

  test('printing is idempotent for random token sequences', () => {
    const { pick, nextInt } = createRandom(5)
    const tokens = [
      'a',
      '.b',
      '#c',
      ' ',
      '\n',
      '{',
      '{',
      '}',
      '}',
      ';',
      ':',
      'top:0',
      '(',
      ')',
      '[',
      '"',
      '"s"',
      '\\',
      'url(x)',
      '@media x',
      '@import "y"',
      '@layer l',
      '/**/',
      ',',
      'é',
      '--v:',
      '&',
      ':global',
      'composes:a',
    ]
    for (let iteration = 0; iteration < 600; iteration++) {
      const text = Array.from({ length: nextInt(14) }, () => pick(tokens)).join('')
      const firstOutput = transformCss(text, { charset: 'utf8' }).code
      expect([text, transformCss(firstOutput, { charset: 'utf8' }).code]).toEqual([text, firstOutput])
      const rewritten = transformCss(text, {
        loader: 'local-css',
        minify: true,
        sourcemap: true,
        target: 'chrome50',
      }).code
      expect([text, transformCss(`${rewritten}.next{}`).code]).toEqual([
        text,
        expect.stringMatching(/^\.next \{\n\}\n$/m),
      ])
    }
  })
})

describe('@import', () => {
  test('random imports produce the same cascade and layer order as in a browser', async () => {
    const { nextInt, nextBoolean, pick } = createRandom(9)
    for (let iteration = 0; iteration < 60; iteration++) {
      const sheets = Array.from({ length: 6 }, (_, index) => ({
        imports: Array.from({ length: nextInt(3) }, () => ({ index: nextInt(6), layer: pick(['', '', '', 'x', 'y']) })),
        rule: `s${index}`,
        layer: nextBoolean(0.4) ? pick('xyz') : '',
      }))
      const wrapInLayer = (layer, text) => (layer ? `@layer ${layer}{${text}}` : text)
      const printBody = ({ rule, layer }) => wrapInLayer(layer, `${rule}{top:0}`)
      const inlineImports = (index, ancestors) =>
        sheets[index].imports
          .filter(imported => !ancestors.includes(imported.index))
          .map(imported => wrapInLayer(imported.layer, inlineImports(imported.index, [...ancestors, imported.index])))
          .join('') + printBody(sheets[index])
      const printSheet = sheet =>
        sheet.imports.map(({ index, layer }) => `@import "${index}.css" ${layer && `layer(${layer})`};`).join('') +
        printBody(sheet)
      // Removes cycles other than those through the entry point, in which the result depends on the import path.
      for (const [index, sheet] of sheets.entries()) {
        sheet.imports = sheet.imports.filter(imported => imported.index > index || imported.index === 0)
      }
      const files = Object.fromEntries(sheets.map((sheet, index) => [`${index}.css`, printSheet(sheet)]))
      expect(getCascadeOrder(await bundleCss(files))).toEqual(getCascadeOrder(inlineImports(0, [0])))
    }
  })

  test('a @namespace rule applies to its own file only', async () => {
    const files = {
      'main.css': '@import "a.css"; @import "b.css"; @import "https://example.com/c.css"; a { top: 0 }',
      'a.css': '@namespace "A"; a, .b { top: 1px }',
      'b.css': '@namespace p "B"; p|a, b { top: 2px }',
    }
    expect(await bundleCss(files)).toMatch(
      /^@import"[^"]*";@namespace (\w+) "A";@namespace (?!\1)(\w+) "B";\1\|a,\1\|\*\.b\{top:1px\}\2\|a,b\{top:2px\}a\{top:0\}$/,
    )
  })
})

/** Returns the layers in order of first occurrence, and the layer-qualified rules in order of last occurrence. */
function getCascadeOrder(text) {
  const [layers, rules, ancestors] = [new Set(), new Set(), []]
  for (const [, layer, end, rule] of text.matchAll(/@layer (\w)([{;])|(\w+)\{top:0\}|\}/g)) {
    const name = [...ancestors, layer ?? rule].join('.')
    if (layer) layers.add(name)
    if (end === '{') ancestors.push(layer)
    if (rule) rules.delete(name)
    if (rule) rules.add(name)
    if (!layer && !rule) ancestors.pop()
  }
  return { layers: [...layers], rules: [...rules] }
}

describe('assets and source maps', () => {
  test('url() becomes an asset path or a data URL in any declaration', async () => {
    const project = createProject({
      'src/main.css': 'a { --x: url(a%20b.png?v#f); background: image-set("c.svg" 1x), url(#id), url(//cdn/x) }',
      'src/a b.png': 'image',
      'src/c.svg': '<svg/>',
    })
    await project.build({ outdir: 'out', assetNames: 'assets/[name]', loader: { '.png': 'file', '.svg': 'dataurl' } })
    expect(project.readFile('out/main.css')).toContain('--x: url("./assets/a b.png?v#f");')
    expect(project.readFile('out/main.css')).toContain(
      'image-set(url(data:image/svg+xml,<svg/>) 1x), url(#id), url(//cdn/x);',
    )
    expect(project.readFile('out/assets/a b.png')).toBe('image')
  })

  test('reserved characters in the name of an asset are percent-encoded in its URL', async () => {
    const project = createProject({ 'main.css': 'a { top: url(c%23%25.png#f) }', 'c#%.png': '' })
    await project.build({ outdir: 'out', assetNames: '[name]', loader: { '.png': 'file' } })
    expect(project.readFile('out/main.css')).toContain('url("./c%23%25.png#f")')
  })

  test('a source map includes every source of an input map', async () => {
    const inputMap = JSON.stringify({
      version: 3,
      sources: ['a.scss', 'colors.scss'],
      names: [],
      mappings: 'AAEA,QCFA',
    })
    const project = createProject({
      'main.css': `a{color:red}/*# sourceMappingURL=data:application/json;base64,${btoa(inputMap)} */`,
    })
    await project.build({ outdir: 'out', sourcemap: true, minify: true })
    expect(JSON.parse(project.readFile('out/main.css.map'))).toMatchObject({
      sources: ['../a.scss', '../colors.scss'],
      mappings: 'AAEA,EAAA,MCFA',
    })
  })

  test.each([false, true])('a source map has a mapping for each token, with minify %s', async minify => {
    const project = createProject({
      'main.css': '@import "b.css" print;\n.é{top:url(x.png)} .second{top:1px  0.5em}',
      'b.css': '\n\n  .first{top:2px}',
    })
    await project.build({ outdir: 'out', sourcemap: true, minify, external: ['x.png'] })
    const [lines, map] = [
      project.readFile('out/main.css').split('\n'),
      new SourceMap(JSON.parse(project.readFile('out/main.css.map'))),
    ]
    const findOriginalPosition = token => {
      const line = lines.findIndex(text => text.includes(token))
      const { originalSource, originalLine, originalColumn } = map.findEntry(line, lines[line].indexOf(token))
      return [originalSource, originalLine, originalColumn]
    }
    expect(['.first', '2px', 'url(', '.second', minify ? '.5em' : '0.5em'].map(findOriginalPosition)).toEqual([
      ['../b.css', 2, 2],
      ['../b.css', 2, 13],
      ['../main.css', 1, 7],
      ['../main.css', 1, 19],
      ['../main.css', 1, 36],
    ])
  })
})

describe('CSS modules', () => {
  async function buildCssModules(files, options) {
    const project = createProject({
      'main.js': 'import names from "./a.module.css"; console.log(JSON.stringify(names))',
      ...files,
    })
    await project.build({ outdir: 'out', minifyWhitespace: true, ...options })
    return { names: JSON.parse(project.runFile('out/main.js')), text: project.readFile('out/main.css').trim() }
  }

  test('names are local unless they are marked global', async () => {
    expect(
      await buildCssModules({
        'a.module.css': '.x :global(.y) #z, :global .v :local(.w) .u { top: 0 } :global { .t { top: 0 } }',
      }),
    ).toEqual({
      names: { x: 'a_x', z: 'a_z', w: 'a_w' },
      text: '.a_x .y #a_z,.v .a_w .u{top:0}.t{top:0}',
    })
  })

  test('an animation is local if the file declares it', async () => {
    const { text } = await buildCssModules({
      'a.module.css': 'a { animation-name: own, shared } @keyframes own { to { top: 0 } }',
    })
    expect(text).toBe('a{animation-name:a_own,shared}@keyframes a_own{to{top:0}}')
  })

  test.each([
    ['animation: ease 1s ease, reverse steps(2) ease', 'animation:ease 1s a_ease,reverse steps(2) a_ease'],
    [
      'animation: 1s reverse reverse; animation-name: reverse',
      'animation:1s reverse a_reverse;animation-name:a_reverse',
    ],
    ['animation: var(--ease, linear) "ease"', 'animation:var(--ease,linear) a_ease'],
    [
      'list-style: inside inside; content: counter(inside, inside)',
      'list-style:inside a_inside;content:counter(inside,a_inside)',
    ],
  ])('a keyword in %s is not renamed', async (declarations, expected) => {
    const { text } = await buildCssModules({
      'a.module.css': `a { ${declarations} } @keyframes ease {} @keyframes reverse {} @counter-style inside {}`,
    })
    expect(text).toBe(`a{${expected}}@keyframes a_ease{}@keyframes a_reverse{}@counter-style a_inside{}`)
  })

  test('a chain of composes through many files lists each class once', async () => {
    const indices = Array.from({ length: 300 }, (_, index) => index)
    const files = Object.fromEntries(
      indices.map(index => [
        `f${index}.module.css`,
        `.x { ${index ? `composes: x from "./f${index - 1}.module.css"` : ''} }`,
      ]),
    )
    const { names } = await buildCssModules({ ...files, 'a.module.css': '.x { composes: x from "./f299.module.css" }' })
    expect(names.x).toBe([...indices.map(index => `f${index}_x`), 'a_x'].join(' '))
  })
})
