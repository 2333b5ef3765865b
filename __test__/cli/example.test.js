// examples/react, from `rbundle build` through `rbundle preview` to Chromium.
'use strict'

const path = require('node:path')
const { launchChromium } = require('../support/chromium.js')
const { PACKAGE_DIRECTORY, createProject } = require('../support/index.js')
const { runBuild, startCli } = require('./support.js')

test('the React example runs on a nested route, and loads its chart lazily', async () => {
  const example = { directory: path.join(PACKAGE_DIRECTORY, 'examples', 'react') }
  const flags = [`--outdir=${createProject().directory}`]
  expect(runBuild(example, ...flags)).toMatch(/index\.html .* gzip /)
  await using cli = startCli(example, ['preview', '--port=0', ...flags])
  await using browser = await launchChromium()
  const page = await browser.newPage()
  const extensions = []
  const errors = []
  page.on('request', request => extensions.push(path.extname(request.url())))
  page.on('pageerror', error => errors.push(error))
  page.on('response', response => response.ok() || errors.push(response.url()))
  const countRequests = () => ['.js', '.css'].map(expected => extensions.filter(name => name === expected).length)

  const url = await cli.waitForUrl()
  await page.goto(`${url}nested/route`)
  expect(await page.textContent('h1')).toBe('Click counter')
  expect(await page.locator('img').evaluate(image => image.decode().then(() => image.naturalWidth))).toBe(48)
  expect(countRequests()).toEqual([1, 1])

  await page.click('button')
  expect(await page.getByRole('meter').boundingBox()).toMatchObject({ x: 48, width: 20, height: 24 })
  expect(countRequests()).toEqual([2, 2])
  expect(await (await fetch(`${url}favicon.svg`)).text()).toContain('<circle')
  expect(errors).toEqual([])
})
