// Pre-bundled dependencies in Chromium: on an import map alone, and through `rbundle/vite`.
'use strict'

const { createConsumer, getInstalledPath, createPackageFiles } = require('../support/consumer.js')
const { expectResult, getViteArgs, visitPage } = require('../support/pages.js')
const { waitUntil } = require('../support/waiting.js')

const packages = ['lodash-es', 'react', 'react-dom']

async function expectCounter(page) {
  await page.getByText('Clicks: 0').click()
  await page.getByText('Clicks: 1').waitFor()
}

test('a React app runs on the import map alone', async () => {
  await visitPage(createConsumer({ example: 'prebundle', packages }), ['serve.js', '0'], async (page, { requests }) => {
    await expectCounter(page)
    expect(requests.length).toBeLessThan(12)
  })
})

describe.each(['vite7', 'vite8'])('%s', vite => {
  const args = getViteArgs(getInstalledPath(`${vite}/bin/vite.js`))

  test('serves a React app, and dependencies that it imports later', async () => {
    const files = {
      ...createPackageFiles('alone', { 'index.js': 'export const one = 1' }),
      ...createPackageFiles('opaque', { 'index.js': 'module.exports = (() => ({ hidden: 2 }))()' }),
      ...createPackageFiles('hooks', {
        'index.js': "export { useState } from 'react'; export { capitalize } from 'lodash-es'",
      }),
      'src/alone.js': "import { one } from 'alone'; window.result = one",
    }
    const app = createConsumer({ example: 'vite', packages, files })
    await visitPage(app, args, async (page, observed) => {
      await expectCounter(page)
      expect(
        observed.requests.filter(
          url => url.startsWith('/node_modules/') && !url.startsWith('/node_modules/.vite/rbundle/'),
        ),
      ).toEqual([])
      expect(observed.requests.length).toBeLessThan(16)

      // One that shares no code leaves the page as it is.
      await page.evaluate("import('/src/alone.js')")
      await expectResult(page, 1)
      expect([await page.textContent('button'), observed.loadCount]).toEqual(['Clicks: 1', 1])

      // One that does changes the chunks, and there must still be one React.
      const main = app.readFile('src/main.tsx').replace("'react'", "'hooks'")
      app.writeFiles({ 'src/main.tsx': `${main}\nimport { hidden } from 'opaque'; window.result = hidden` })
      await expectResult(page, 2)
      await waitUntil(async () => {
        await page.click('button')
        expect(await page.textContent('button')).not.toBe('Clicks: 0')
      })
      expect(observed.log()).toMatch(/rbundle added alone[^]*rbundle added .*hooks/)
      expect(observed.log()).not.toContain('jsx')
    })
    expect(app.listFiles('node_modules/.vite').filter(name => name.startsWith('deps'))).toEqual([])

    await visitPage(app, args, async (page, { log }) => {
      await page.getByText('Clicks: 0').waitFor()
      await page.evaluate("import('/src/alone.js')")
      expect(log()).not.toContain('rbundle added')
    })
  })

  test('follows aliases, include and exclude, and leaves style sheets to Vite', async () => {
    const files = {
      ...createPackageFiles('real', { 'index.js': 'exports.state = {}' }),
      ...createPackageFiles('ui', {
        'index.js':
          "require('./ui.css'); exports.state = require('fake').state; exports.raw = require('raw').raw; exports.lazy = () => import('./lazy.js')",
        'lazy.js': "export default 'lazy'",
        'ui.css': 'body { z-index: 7 }',
      }),
      ...createPackageFiles('raw', {
        'index.js': "import { depth } from 'nested'; export const raw = [depth, import.meta.url]",
      }),
      ...createPackageFiles('nested', { 'index.js': 'exports.depth = 2' }, {}, 'node_modules/raw/'),
      'vite.config.mjs': `import rbundle from 'rbundle/vite'
        export default { plugins: [rbundle()], resolve: { alias: { fake: 'real', '@': '/src' } }, optimizeDeps: { include: ['raw > nested'], exclude: ['raw'] } }`,
      'src/main.tsx': "import '@/app.js'",
      'src/app.js': `import { state } from 'fake'; import * as ui from 'ui'
        window.result = [state === ui.state, ...ui.raw, (await ui.lazy()).default, getComputedStyle(document.body).zIndex]`,
    }
    const app = createConsumer({ example: 'vite', files })
    const versions = new Set()
    // A browser caches an excluded package by its URL, so that must change with the lock file.
    for (const lock of ['{}', '{ }']) {
      app.writeFiles({ 'package-lock.json': lock })
      await visitPage(app, args, async (page, { log }) => {
        await expectResult(page, [true, 2, expect.stringContaining('/node_modules/raw/index.js'), 'lazy', '7'])
        expect(log()).not.toMatch(/rbundle added|error|warning/i)
        versions.add(await page.evaluate('new URL(window.result[2]).search'))
      })
    }
    expect(versions.size).toBe(2)
  })
})
