// Sass and PostCSS, through the packages of the project.
'use strict'

const fs = require('node:fs')
const { SourceMap } = require('node:module')
const path = require('node:path')
const { createProject } = require('../support/index.js')
const { installPackages } = require('../support/packages.js')
const { sleep, waitUntil } = require('../support/waiting.js')
const { runBuild, runCli, startCli } = require('./support.js')

const PACKAGES_DIRECTORY = path.join(__dirname, 'styles')
const BUILD_FLAGS = ['--entry-names=[name]', '--chunk-names=[name]', '--asset-names=[name]', '--log-level=warning']
const SASS = { sass: 'sass' }
const POSTCSS = { postcss: 'postcss' }
const TAILWIND_3 = { ...POSTCSS, tailwindcss: 'tailwindcss3' }
const TAILWIND_4 = { ...POSTCSS, tailwindcss: 'tailwindcss', '@tailwindcss/postcss': '@tailwindcss/postcss' }

beforeAll(() => installPackages(PACKAGES_DIRECTORY))

/** Creates an app whose script imports the first of `files`. `packages` maps package names to the installed aliases. */
function createApp(packages, files) {
  const links = Object.entries(packages).map(([name, alias]) => [
    `node_modules/${name}`,
    { symlink: path.join(PACKAGES_DIRECTORY, 'node_modules', alias) },
  ])
  return createProject({
    'package.json': '{}',
    'index.html': '<script type="module" src="/main.js"></script>',
    'main.js': `import './${Object.keys(files)[0]}'`,
    ...Object.fromEntries(links),
    ...files,
  })
}

function readOutput(project, extension) {
  const names = project.listFiles('dist').filter(name => name.endsWith(extension))
  expect(names).toHaveLength(1)
  return project.readFile(`dist/${names[0]}`)
}

function buildCss(project, ...flags) {
  expect(runBuild(project, ...BUILD_FLAGS, ...flags)).toBe('')
  return readOutput(project, '.css')
}

/** Returns the source file and line of the first `text` in the output, and checks that the source is embedded. */
function findOrigin(project, text) {
  const lines = readOutput(project, '.css').split('\n')
  const line = lines.findIndex(lineText => lineText.includes(text))
  const map = JSON.parse(readOutput(project, '.css.map'))
  const { originalSource, originalLine } = new SourceMap(map).findEntry(line, lines[line].indexOf(text))
  expect(map.sourcesContent[map.sources.indexOf(originalSource)]).toBe(project.readFile(`dist/${originalSource}`))
  return `${originalSource}:${originalLine + 1}`
}

const waitForCss = (project, text) => waitUntil(() => expect(readOutput(project, '.css')).toContain(text))

describe('Sass', () => {
  test('compiles both syntaxes and modules, and resolves packages and aliases', () => {
    const project = createApp(SASS, {
      'main.js': `import './a.scss'; import './b.sass'; import styles from './c.module.scss'; console.log(styles.title)`,
      'a.scss': `@use '@/theme'; @use '~kit' as kit; @use 'kit/scss/extra'; @use 'pkg:kit/public'; .a { b { top: theme.$top } }`,
      'b.sass': '.b\n  content: "é"\n',
      'c.module.scss': '.title { &:hover { top: 2px } }',
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      'src/theme/_index.scss': '$top: 1px;',
      'node_modules/kit/package.json': JSON.stringify({
        sass: 'scss/kit.scss',
        exports: { './public': { sass: './scss/_public.scss' } },
      }),
      'node_modules/kit/scss/kit.scss': '.kit { top: 3px }',
      'node_modules/kit/scss/_extra.scss': '.extra { top: 4px }',
      'node_modules/kit/scss/_public.scss': '.public { top: 5px }',
    })
    expect(buildCss(project, '--minify-identifiers=false', '--charset=utf8')).toContain(
      '.kit{top:3px}.extra{top:4px}.public{top:5px}.a b{top:1px}.b{content:"é"}.c_title:hover{top:2px}',
    )
    expect(readOutput(project, '.js')).toContain('"c_title"')
  })

  test('resolves url() from the file that contains it, and maps rules to partials', () => {
    const project = createApp(SASS, {
      'main.scss': `@use 'parts (1)/icons';\n.own { @include icons.fill(url(own.png)) }`,
      'parts (1)/_icons.scss': `@mixin fill($image) { background: $image }
        .icon { content: "url(icon.png)"; background: url(icon.png#a), image-set("wide.png" 2x), url(root.png) }`,
      'parts (1)/icon.png': 'partial',
      'parts (1)/wide.png': 'wide',
      'parts (1)/own.png': 'wrong',
      'icon.png': 'wrong',
      'own.png': 'own',
      'root.png': 'root',
    })
    expect(buildCss(project, '--sourcemap')).toContain('content:"url(icon.png)"')
    const images = ['icon', 'wide', 'own', 'root'].map(name => project.readFile(`dist/${name}.png`))
    expect(images).toEqual(['partial', 'wide', 'own', 'root'])
    expect(decodeURI(findOrigin(project, '.own'))).toBe('../main.scss:2')
  })

  test('locates an error in a partial, and rebuilds after each edit of one', async () => {
    const project = createApp(SASS, {
      'main.scss': `@use 'parts/rule'; @warn 'careful';`,
      'parts/_rule.scss': `@use '../theme/values';\n.é { top: values.$top }`,
      'theme/_values.scss': '',
    })
    await using cli = startCli(project, ['build', '--watch', '--sourcemap', ...BUILD_FLAGS])
    await cli.waitForOutput('parts/_rule.scss:2:11')
    project.writeFiles({ 'theme/_values.scss': '$top: 1px;' })
    await waitForCss(project, 'top:1px')
    await cli.waitForOutput('[WARNING] careful')
    expect(findOrigin(project, 'top')).toBe('../parts/_rule.scss:2')
    project.writeFiles({ 'theme/_values.scss': '$top: 2px;' })
    await waitForCss(project, 'top:2px')
  })

  test('is run for a page without a subcommand too', () => {
    const project = createApp(SASS, { 'a.scss': 'a { b { top: 0 } }' })
    expect(runCli(project, ['index.html', '--minify']).status).toBe(0)
    expect(readOutput(project, '.css')).toBe('a b{top:0}\n')
  })

  test('compiles a block that a plugin names with lang.scss', () => {
    const project = createApp(SASS, {
      'src/App.vue': `@use 'values'; a { b { top: values.$top } }`,
      'src/_values.scss': '$top: 1px;',
      'rbundle.config.js': `const fs = require('node:fs')
        module.exports = { plugins: [{ name: 'blocks', setup(build) {
          const file = require('node:path').resolve('src/App.vue')
          build.onResolve({ filter: /vue$/ }, () => ({ path: file + '?vue&type=style&lang.scss', namespace: 'block' }))
          build.onLoad({ filter: /./, namespace: 'block' }, () => ({ contents: fs.readFileSync(file), loader: 'css' }))
        } }] }`,
    })
    expect(buildCss(project)).toBe('a b{top:1px}\n')
  })

  test('compiles ?inline and ?url, and not ?raw', () => {
    const project = createApp(SASS, {
      'main.js': `import inline from './a.scss?inline'; import url from './a.scss?url'; import raw from './a.scss?raw'
        console.log(JSON.stringify([inline.trim(), url, raw]))`,
      'a.scss': '$top: 1px; a { top: $top }',
      'package.json': '{ "type": "module" }',
    })
    expect(buildCss(project)).toBe('a{top:1px}\n')
    expect(JSON.parse(project.runFile('dist/main.js'))).toEqual(['a{top:1px}', '/a.css', project.readFile('a.scss')])
  })

  test('is not run for a file that has another loader', () => {
    const project = createApp({}, { 'main.js': `import a from './a.scss'; console.log(a)`, 'a.scss': '$source: 1;' })
    runBuild(project, '--loader:.scss=text')
    expect(readOutput(project, '.js')).toContain('$source')
  })
})

describe('PostCSS', () => {
  const PLUGIN = `module.exports = Object.assign(({ unit = 'em' } = {}) => ({
    postcssPlugin: 'units',
    Declaration(declaration, { result }) {
      if (declaration.prop === 'invalid') throw declaration.error('Invalid property')
      declaration.value = declaration.value.replace('px', unit)
    },
    Once() { require('node:fs').appendFileSync('calls.log', 'x') },
  }), { postcss: true })`
  const createPostcssApp = (files, packages) =>
    createApp(
      { ...POSTCSS, ...packages },
      { 'a.css': 'a { top: 1px }', 'node_modules/units/index.js': PLUGIN, ...files },
    )

  test.each([
    ['postcss.config.js', `module.exports = { plugins: { units: { unit: 'vh' }, missing: false } }`],
    ['postcss.config.mts', `import units from 'units'; export default { plugins: [units({ unit: 'vh' as string })] }`],
    [
      'postcss.config.mjs',
      `export default ({ env }) => ({ plugins: [env === 'production' && ['units', { unit: 'vh' }]] })`,
    ],
    ['.postcssrc.json', '\uFEFF{ "plugins": { "units": { "unit": "vh" } } }'],
    ['package.json', '{ "postcss": { "plugins": { "units": { "unit": "vh" } } } }'],
  ])('reads %s', (name, source) => {
    expect(buildCss(createPostcssApp({ [name]: source }))).toBe('a{top:1vh}\n')
  })

  test('runs after Sass and on imports, and keeps their source maps and URLs', () => {
    const files = {
      '.postcssrc': '{ "plugins": ["units"] }',
      'main.js': `import './a.css'; import './b.scss'; import './c.css'`,
      'a.css': `@import 'parts/inlined.css';\n.a { top: 1px }`,
      'parts/inlined.css': '\n\n.inlined { top: 2px; background: url(image.png) }',
      'parts/image.png': 'image',
      'b.scss': `@use 'parts/partial';`,
      'parts/_partial.scss': '$top: 3px;\n.partial { top: $top }',
      'c.css': `@import 'print.css' print;`,
      'print.css': '.print { top: 4px }',
    }
    const project = createPostcssApp(files, SASS)
    expect(buildCss(project, '--sourcemap')).toMatch(/top:2em.*top:1em.*top:3em.*@media print\{\.print\{top:4em/)
    expect(project.readFile('dist/image.png')).toBe('image')
    expect(['.inlined', '.a{', '.partial'].map(text => findOrigin(project, text))).toEqual([
      '../parts/inlined.css:3',
      '../a.css:2',
      '../parts/_partial.scss:2',
    ])
  })

  test('locates an error', () => {
    const project = createPostcssApp({ '.postcssrc': '{ "plugins": ["units"] }', 'a.css': 'a {\r\n  invalid: 1 }' })
    expect(runCli(project, ['build']).stderr).toMatch(/Invalid property[^]*a\.css:2:2/)
  })

  test('reuses a result until the file or the configuration changes', async () => {
    const project = createPostcssApp({ 'postcss.config.cjs': `module.exports = { plugins: ['units'] }` })
    // A result is cached only if its files are older than the resolution of timestamps.
    await sleep(2100)
    await using cli = startCli(project, ['build', '--watch'])
    await cli.waitForOutput('watching for changes')
    fs.appendFileSync(project.resolvePath('main.js'), '; edited()')
    await waitUntil(() => expect(readOutput(project, '.js')).toContain('edited'))
    expect(project.readFile('calls.log')).toBe('x')
    project.writeFiles({ 'a.css': 'a { top: 2px }' })
    await waitForCss(project, 'top:2em')
    project.writeFiles({ 'postcss.config.cjs': `module.exports = { plugins: { units: { unit: 'vh' } } }` })
    await waitForCss(project, 'top:2vh')
  })
})

test.each([
  [
    3,
    TAILWIND_3,
    {
      'style.css': `@import 'tailwindcss/components'; @import './parts/card.css'; @import 'tailwindcss/utilities';`,
      'postcss.config.js': 'module.exports = { plugins: { tailwindcss: {} } }',
      'tailwind.config.js': `module.exports = { content: ['./src/**/*.js'] }`,
    },
  ],
  [
    4,
    TAILWIND_4,
    {
      'style.css': `@import 'tailwindcss'; @import './parts/card.css';`,
      'postcss.config.mjs': `export default { plugins: { '@tailwindcss/postcss': {} } }`,
    },
  ],
])('Tailwind %i builds, and finds the classes of an edited or a new file', async (_version, packages, files) => {
  const project = createApp(packages, {
    ...files,
    'parts/card.css': '@layer components { .card { @apply uppercase; background: url(./card.png) } }',
    'parts/card.png': 'card',
    'src/nested/view.js': `'card underline'`,
  })
  await using cli = startCli(project, ['build', '--watch', '--sourcemap', ...BUILD_FLAGS, '--log-level=info'])
  await cli.waitForOutput('watching for changes')
  expect(readOutput(project, '.css')).toMatch(/\.card\{text-transform:uppercase.*\.underline\{/s)
  expect(project.readFile('dist/card.png')).toBe('card')
  project.writeFiles({ 'src/nested/view.js': `'italic'` })
  await waitForCss(project, '.italic{')
  project.writeFiles({ 'src/nested/new/view.js': `'truncate'` })
  await waitForCss(project, '.truncate{')
})

test.each([
  ['sass', {}, { 'a.scss': '' }],
  ['postcss', {}, { 'a.css': '', '.postcssrc': '{}' }],
  ['autoprefixer', POSTCSS, { 'a.css': '', '.postcssrc': '{ "plugins": { "autoprefixer": {} } }' }],
])('the error for a missing %s says what to install', (packageName, packages, files) => {
  const { status, stderr } = runCli(createApp(packages, files), ['build'])
  expect([status, stderr]).toEqual([1, expect.stringContaining(`npm install --save-dev ${packageName}`)])
})
