// Opens the page of a dev server in Chromium.
'use strict'

const { launchChromium } = require('./chromium.js')
const { withServer } = require('./consumer.js')
const { waitUntil } = require('./waiting.js')

let browser
beforeAll(async () => {
  browser = await launchChromium()
})
afterAll(() => browser?.close())

/** Serves `app` with Node's `args`, and calls `work(page, { requests, loadCount, log })`. Fails on an error in the page. */
const visitPage = (app, args, work) =>
  withServer(app, args, async (url, log) => {
    const context = await browser.newContext()
    const page = await context.newPage()
    const observed = { requests: [], errors: [], loadCount: 0, log }
    context.on('request', request => observed.requests.push(new URL(request.url()).pathname))
    page.on('pageerror', error => observed.errors.push(error.message))
    page.on('load', () => observed.loadCount++)
    try {
      await page.goto(url, { waitUntil: 'commit', timeout: 0 })
      await work(page, observed)
      expect(observed.errors).toEqual([])
    } catch (error) {
      throw new Error([error.message, ...observed.errors, log()].join('\n'), { cause: error })
    } finally {
      await context.close()
    }
  })

const getViteArgs = script => [script, '--host', '127.0.0.1', '--port', '0']

/** Waits until the page's `window.result` equals `expected`. */
const expectResult = (page, expected) =>
  waitUntil(async () => expect(await page.evaluate('window.result')).toEqual(expected))

module.exports = { expectResult, getViteArgs, visitPage }
