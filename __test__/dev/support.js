// Runs apps on the dev server, and opens them in Chromium.
'use strict'

const { launchChromium } = require('../support/chromium.js')
const { createConsumer } = require('../support/consumer.js')
const { rbundle } = require('../support/index.js')
const { waitUntil } = require('../support/waiting.js')

/** @type {ReturnType<typeof launchChromium> | undefined} */
let browserPromise
const browserContexts = []
afterEach(async () => {
  await Promise.all(browserContexts.splice(0).map(context => context.close()))
  await rbundle.stop()
})
afterAll(async () => (await browserPromise)?.close())

const createPage = (entry = 'main.js', body = '') =>
  `<!doctype html>\n<html lang="en"><head><title>App</title></head>
<body><div id="root"></div>${body}<script type="module" src="/${entry}"></script></body></html>`

/** Creates a project that can import React. Its page loads the first of `files`. */
const createApp = files =>
  createConsumer({
    packages: ['react', 'react-dom'],
    files: { 'index.html': createPage(Object.keys(files)[0]), ...files },
  })

async function serveApp(app, serveOptions, buildOptions) {
  const options = app.createOptions({ entryPoints: ['index.html'], jsx: 'automatic', ...buildOptions })
  const context = await rbundle.context(options)
  const { hosts, port } = await context.serve({ hot: true, port: 0, ...serveOptions })
  return { context, hosts, port, url: `http://127.0.0.1:${port}` }
}

/** Opens `url`. The result counts the page's loads, and lists its uncaught errors. */
async function openPage(url) {
  const context = await (await (browserPromise ??= launchChromium())).newContext()
  browserContexts.push(context)
  const page = await context.newPage()
  const tab = {
    page,
    loadCount: 0,
    errors: [],
    /** Waits until `expression` evaluates to `expected`. */
    expectValue: (expression, expected) =>
      waitUntil(async () => expect(await page.evaluate(expression)).toEqual(expected)).catch(error => {
        throw new Error([error.message, ...tab.errors].join('\n'), { cause: error })
      }),
    expectText: (expected, selector = '#root') =>
      tab.expectValue(`document.querySelector(${JSON.stringify(selector)})?.textContent`, expected),
    /** Waits until the overlay contains `text`, or is closed if `text` is `undefined`. */
    expectOverlay: text =>
      tab.expectValue(
        `document.querySelector('rbundle-error-overlay')?.shadowRoot.textContent`,
        text && expect.stringContaining(text),
      ),
    click: selector => page.evaluate(`document.querySelector(${JSON.stringify(selector)}).click()`),
  }
  page.on('pageerror', error => tab.errors.push(error.stack ?? error.message))
  page.on('request', request => (tab.loadCount += Number(request.isNavigationRequest())))
  await page.goto(url)
  return tab
}

/** Serves `files`, and opens the page. */
async function openApp(files, serveOptions, buildOptions) {
  const app = createApp(files)
  const server = await serveApp(app, serveOptions, buildOptions)
  const tab = await openPage(server.url)
  /** Replaces the first occurrence of `oldText` in the file `name`. */
  function editFile(name, oldText, newText) {
    const text = app.readFile(name)
    expect(text).toContain(oldText)
    app.writeFiles({ [name]: text.replace(oldText, () => newText) })
  }
  return { app, server, tab, editFile }
}

module.exports = { createApp, createPage, openApp, openPage, serveApp }
