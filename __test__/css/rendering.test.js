// Checks in Chromium that minification and lowering preserve computed styles.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { gzipSync } = require('node:zlib')
const esbuild = require('esbuild')
const frameworks = require('./frameworks/index.js')
const { createElementsForSelectors, listStyleDifferences } = require('./in-page.js')
const { RANDOM_PAGE, generateSheet } = require('./random-sheets.js')
const { createProject, createRandom, rbundle } = require('../support/index.js')
const { launchChromium } = require('../support/chromium.js')
const { installPackages } = require('../support/packages.js')

const PAGES_DIRECTORY = path.join(__dirname, 'pages')
const OLD_TARGET = ['chrome58', 'firefox57', 'safari11', 'edge16']

const transformCss = (css, options) =>
  rbundle.transformSync(css, { loader: 'css', logLevel: 'silent', ...options }).code

let browser, page
beforeAll(async () => {
  installPackages(path.join(__dirname, 'frameworks'))
  browser = await launchChromium()
  page = await browser.newPage({ viewport: { width: 768, height: 600 } })
  await page.route('**', route => route.abort())
}, 300_000)
afterAll(() => browser?.close())

// A page has one <style> element. A leading comment that holds a JSON object adds build options.
test.each(fs.readdirSync(PAGES_DIRECTORY))('%s', async name => {
  const html = fs.readFileSync(path.join(PAGES_DIRECTORY, name), 'utf8')
  const [styleElement, source] = /<style>(.*?)<\/style>/s.exec(html)
  const options = JSON.parse(/^<!-- (\{.*?\}) -->/.exec(html)?.[1] ?? '{}')
  const outputs = await Promise.all(
    [true, false].map(minify => createProject({ 'page.css': source }).buildToString({ minify, ...options })),
  )
  await page.setContent(`<!doctype html>${html.replace(styleElement, '')}`)
  expect(await page.evaluate(listStyleDifferences, { source, outputs, query: 'body *' })).toEqual([])
})

test('random sheets keep their computed styles', async () => {
  await page.setContent(RANDOM_PAGE)
  for (let seed = 0; seed < Number(process.env.CSS_SEED_COUNT ?? 150); seed++) {
    const source = generateSheet(createRandom(seed))
    const outputs = [{ minify: true }, { target: OLD_TARGET }, { minify: true, target: 'chrome100' }].map(options =>
      transformCss(source, options),
    )
    const differences = await page.evaluate(listStyleDifferences, { source, outputs, query: 'body *' })
    expect({ seed, differences }).toEqual({ seed, differences: [] })
  }
}, 600_000)

describe.each(Object.keys(frameworks))('%s', name => {
  test('keeps its computed styles when it is minified and lowered', async () => {
    const original = await frameworks[name]()
    // No element is in a user action state, so each such pseudo-class is replaced by a class of the same specificity.
    const replaceStates = css =>
      css.replace(
        /(?<!\\|\(hover):(hover|focus-visible|focus-within|focus|active|checked|disabled|visited)(?![\w-])/g,
        '.is-$1',
      )
    const source = replaceStates(original)
    const outputs = [{ minify: true }, { minify: true, target: OLD_TARGET }].map(options =>
      replaceStates(transformCss(original, options)),
    )
    await page.setContent('<!doctype html><body>')
    expect(await page.evaluate(createElementsForSelectors, source)).toBeGreaterThan(0.6)
    for (const width of [500, 1500]) {
      await page.setViewportSize({ width, height: 600 })
      expect(await page.evaluate(listStyleDifferences, { source, outputs, query: 'html, [data-selector]' })).toEqual([])
    }
  }, 600_000)

  test("is no larger than esbuild's output after gzip", async () => {
    const source = await frameworks[name]()
    const reference = await esbuild.transform(source, { loader: 'css', minify: true, logLevel: 'silent' })
    expect(gzipSync(transformCss(source, { minify: true })).length).toBeLessThanOrEqual(gzipSync(reference.code).length)
  })
})
