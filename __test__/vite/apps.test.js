// Apps on real packages, served through `rbundle/vite` with no options.
'use strict'

const path = require('node:path')
const { installPackages } = require('../support/packages.js')
const { getViteArgs, visitPage } = require('../support/pages.js')

const DIRECTORY = path.join(__dirname, 'apps')
const TIMEOUT_MS = 300_000

beforeAll(() => installPackages(DIRECTORY), TIMEOUT_MS)

// `viteRequestCount` is what the page needs with the optimizer of Vite 8.4.
test.each([
  { name: 'mui', expected: ['rgb(1, 2, 3)', 1], viteRequestCount: 18 },
  { name: 'svelte', expected: ['checked', 'true'], viteRequestCount: 22 },
  { name: 'monaco', expected: ['Trailing comma'], viteRequestCount: 317 },
  { name: 'wasm', expected: [1, 2, 3, 255], viteRequestCount: 6 },
])(
  '$name',
  async ({ name, expected, viteRequestCount }) => {
    const args = [
      ...getViteArgs(path.join(DIRECTORY, 'node_modules/vite/bin/vite.js')),
      '--force',
      '--configLoader',
      'native',
    ]
    await visitPage({ directory: path.join(DIRECTORY, name) }, args, async (page, { requests, log }) => {
      const result = await page.waitForFunction('window.result', null, { timeout: TIMEOUT_MS })
      expect(await result.jsonValue()).toEqual(expected)
      expect(requests).toContainEqual(expect.stringContaining('/.vite/rbundle/'))
      expect(requests.length).toBeLessThanOrEqual(viteRequestCount * 1.25)
      expect(log()).not.toMatch(/rbundle added|error|warning/i)
    })
  },
  TIMEOUT_MS,
)
