// The bytes of rendered pages, their diagnostics and their metafile entries.
'use strict'

const { createList, createRandom, getErrors } = require('../support')
const { buildApp, formatMessage, removeHashes } = require('./support.js')

const FILES = { 'a.png': 'a', 'a.js': 'console.log(1)', 'a.css': 'a { color: red }', 'public/p.js': 'p()' }
const buildPage = (html, options, files) => buildApp({ 'index.html': html, ...FILES, ...files }, options)
const listErrors = async (...args) => (await getErrors(buildPage(...args))).map(formatMessage)

describe('a URL', () => {
  test.each([
    '<IMG alt="a.png" SRC = "@">',
    "<img src='@'/>",
    '<img src=@>',
    '<img\r\nsrc=@\r\nalt=x>',
    '<img src=" @ ">',
    '<img src="@?v=1#top">',
    '<img srcset="@ 1x,\r\n  @ 2x,@, data:image/png;base64,a.png 3x">',
    '<link rel="shortcut icon" href="@"><link rel=apple-touch-icon href=@><link rel=preload as=image imagesrcset=@>',
    '<video src=@ poster=@><source src=@><track src=@></video><audio src=@></audio><input type=image src=@>',
    '<svg><title/><style/><use xlink:href="@#a"/><image href="@"/></svg>',
    '<noscript><img src="@"></noscript><template><img src="@"></template>',
    '<a href="@" download></a><object data="@"></object><meta property="og:image" content="@">',
    '<style>/* url(a.png) */ a { content: "a.png"; b: URL("@"), url(@), image-set("@" 1x type("image/png")) }</style>',
    '<p style="background: url(\'@\')">',
  ])('is rewritten in %j', async template => {
    const { html, warnings } = await buildPage(template.replaceAll('@', 'a.png'))
    expect(html).toBe(template.replaceAll('@', '/assets/a-HASH.png'))
    expect(warnings).toEqual([])
  })

  test.each([
    '<script src="https://example.com/a.js" integrity="sha256-x"></script><link rel=stylesheet href=//example.com/a.css>',
    '<img src="data:,a"><img src=""><img src><use href="#a"/><a href="mailto:a@example.com"></a>',
    '<a href="/about"></a><a href="index.html#top"></a><a href="a.js"></a><iframe src="other.html"></iframe>',
    '<link rel="canonical" href="/"><link rel="alternate" href="feed.xml"><meta name="description" content="a.png">',
    '<!-- <img src="a.png"> --><textarea><img src="a.png"></textarea><title><img src="a.png"></title>',
    '<script>document.write("<img src=a.png>")</script><script type="text/template"><img src="a.png"></script>',
    '<script src="/p.js" integrity="sha256-x"></script><script type="module" src="/p.js"></script>',
    '<img src="/api/avatar?a=1&amp;b=2"><p>100% of %PATH% and %20%</p>',
  ])('is unchanged in %j', async source => {
    const { html, warnings } = await buildPage(source, { external: ['/api/*'] })
    expect([html, warnings]).toEqual([source, []])
  })

  test('resolves in the project before the public directory, and then as an import', async () => {
    const { html } = await buildPage(
      '<img src=/a.png><img src=/b.png><img src=b.png><img src="%BASE_URL%b.png"><link rel=stylesheet href=kit/k.css><script type=module src=/a></script>',
      { publicPath: '/', alias: { kit: './styles' } },
      { 'public/a.png': 'other', 'public/b.png': 'b', 'styles/k.css': 'k {}' },
    )
    expect(html).toBe(
      '<img src=/assets/a-HASH.png><img src=/b.png><img src=/b.png><img src="/b.png"><link rel=stylesheet href=/assets/k-HASH.css><script type=module src=/assets/a-HASH.js></script>',
    )
  })

  test('keeps naming a public file after BASE_URL is substituted', async () => {
    for (const publicPath of ['/app/', 'https://cdn.example.com/app/', './']) {
      const { html, warnings } = await buildPage('<script src="%BASE_URL%p.js"></script>', { publicPath })
      expect([html, warnings]).toEqual([`<script src="${publicPath}p.js"></script>`, []])
    }
  })
})

test('every other byte is preserved, in any ASCII-compatible encoding', async () => {
  const random = createRandom(18)
  const fragments = [
    ...[
      '\r\n',
      '\r',
      '\t',
      '\xe9',
      '\xc3\xa9',
      '\0',
      '&amp',
      '&#x41;',
      '< ',
      '<>',
      '</ x>',
      '<!---->',
      '<?xml ?>',
      '%',
    ],
    ...['<p a=1 a=2 b c="&quot;\r\n">', '</p x=">">', '<br/>', '<script>a</scrip<b</script >', '<title>&lt;</title>'],
    ...['<img src=@>', '<img alt="\xe9&amp;"\r\nsrc="@">', '<style>\xe9\r\na{b:url(@)}</style>'],
  ]
  const templates = createList(40, index => {
    const body = createList(30, () => random.pick(fragments)).join('')
    return index % 2 ? `\xef\xbb\xbf${body}` : body
  })
  const pages = templates.map((text, index) => [`${index}.html`, Buffer.from(text.replaceAll('@', 'a.png'), 'latin1')])
  const { outputs } = await buildApp({ ...Object.fromEntries(pages), 'a.png': 'a' }, { entryPoints: ['*.html'] })
  const actual = pages.map(([name]) => removeHashes(Buffer.from(outputs.get(name).contents).toString('latin1')))
  expect(actual).toEqual(templates.map(text => text.replaceAll('@', '/assets/a-HASH.png')))
})

describe('generated links', () => {
  const files = { 'main.js': 'import "./a.css"' }
  const script = '<script type=module src=main.js></script>'
  const link = '<link rel="stylesheet" href="/assets/main-HASH.css">'

  test.each([
    `<head>\r\n  @\r\n  </head><body>${script}`,
    `<title></title>@<body>${script}`,
    `<!doctype html>@${script}`,
    `<head></head><body><script type=importmap>{}</script>@${script}`,
  ])('are inserted in %j', async template => {
    const { html } = await buildPage(template.replace(/@\s*/, ''), {}, files)
    expect(html).toBe(template.replace('@', link).replace('main.js', '/assets/main-HASH.js'))
  })

  test('have the credentials and the nonce of their script', async () => {
    const { html } = await buildPage(script.replace('>', ` crossorigin nonce='a"b'>`), {}, files)
    expect(html).toContain(link.replace('>', ' crossorigin="" nonce="a&quot;b">'))
  })
})

describe('a diagnostic', () => {
  test.each([
    ['\ufeff<p>\r\n<img srcset="a.png 1x, b.png 2x">', 'index.html:2:23: Could not resolve "b.png"'],
    ['<script type=module src=/b.js></script>', 'index.html:1:24: Could not resolve "/b.js"'],
    ['<style>\na { b: url(b.png) }</style>', 'index.html:2:11: Could not resolve "b.png"'],
    ['\n<script type=module>import "./b.js"</script>', 'index.html:2:27: Could not resolve "./b.js"'],
    ['<script type=module>\n\nimport { b } from "./m.js"; b()</script>', 'index.html:3:9: No matching export'],
    ['<script type=module>import "./index.html"</script>', 'index.html:1:27: Cannot import the page "index.html"'],
    ['<script type=module>import "fs"</script>', 'index.html:1:27: Could not resolve "fs"'],
    ['<script type=module src=a.css></script>', 'index.html:1:24: Cannot use "a.css" as a script'],
    ['<link rel=stylesheet href=a.js>', 'index.html:1:26: Cannot use "a.js" as a style sheet'],
    ['<script src=m.js></script>', 'index.html:1:12: Cannot load "m.js" as a classic script because it is an ES'],
    ['<script src=d.js></script>', 'index.html:1:12: Cannot load "d.js" as a classic script because it imports'],
    ['<p><script src=a.js />', 'index.html:1:3: Expected "</script>"'],
    [Buffer.from('\ufeff<p>', 'utf16le'), 'it is saved as UTF-16'],
  ])('locates the error in %j', async (html, expected) => {
    const files = { 'm.js': 'export let a', 'd.js': 'import("./m.js")' }
    expect(await listErrors(html, {}, files)).toEqual([expect.stringContaining(expected)])
  })

  test('is a warning for what may work at run time', async () => {
    const source =
      '<img src=/avatar>%VITE_MISSING%\n<script type=module>if (!self) import("node:fs")</script><link rel=stylesheet href=b.css>'
    const { html, warnings } = await buildPage(source, {}, { 'b.css': 'a { b: url(/b.png) }' })
    expect(html).toContain('<img src=/avatar>%VITE_MISSING%')
    expect(warnings.map(({ id, location }) => `${id} ${location.line}:${location.column}`)).toEqual([
      'unresolved-html-url 1:7',
      'unresolved-html-url 1:9',
      'undefined-html-variable 1:17',
      'browser-builtin-import 2:38',
    ])
  })

  test('rejects two instances of a module', async () => {
    const html = '<script type=module src=a.js></script><script type=module>import "./a.js"</script>'
    expect(await listErrors(html, { splitting: false })).toEqual([
      'index.html:1:38: Must use "splitting" when two scripts of a page share the module "a.js"',
    ])
  })
})

test('the metafile has the imports of a page', async () => {
  const html = '<link rel=stylesheet href=a.css><script src=a.js></script><img src=a.png><a href=/about></a>'
  const { metafile } = await buildPage(html, { metafile: true })
  const { inputs, outputs } = JSON.parse(removeHashes(JSON.stringify(metafile)))
  const describeImports = ({ imports }) => imports.map(({ kind, path }) => `${kind} ${path}`)
  expect(describeImports(inputs['index.html'])).toEqual([
    'import-rule a.css',
    'import-statement a.js',
    'url-token a.png',
  ])
  expect(describeImports(outputs['dist/index.html'])).toEqual([
    'import-rule dist/assets/a-HASH.css',
    'import-statement dist/assets/a-HASH.js',
    'url-token dist/assets/a-HASH.png',
  ])
  expect(outputs['dist/index.html'].entryPoint).toBe('index.html')
  expect(outputs['dist/assets/a-HASH.js']).toMatchObject({ entryPoint: 'a.js', inputs: { 'a.js': {} } })
})

test('plugins transform a page and resolve its scripts', async () => {
  const plugin = {
    name: 'virtual',
    setup(build) {
      build.onTransform({ filter: /\.html$/ }, ({ contents, loader }) => ({
        contents: `${contents}<script type=module src=/@virtual></script>`,
        loader,
      }))
      build.onResolve({ filter: /^\/@virtual$/ }, () => ({ path: 'main', namespace: 'virtual' }))
      build.onLoad({ filter: /^/, namespace: 'virtual' }, () => ({ contents: 'virtual()' }))
    },
  }
  const { html } = await buildPage('<p>', { plugins: [plugin] })
  expect(html).toBe('<p><script type=module src=/assets/main-HASH.js></script>')
})
