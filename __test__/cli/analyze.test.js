// `--analyze` and its treemap.
'use strict'

const { pathToFileURL } = require('node:url')
const { launchChromium } = require('../support/chromium.js')
const { createProject } = require('../support/index.js')
const { runBuild } = require('./support.js')

const createModule = (byteCount, imports = '') => `${imports}; console.log("${'x'.repeat(byteCount)}")`

const FILES = {
  'main.js': 'import "large"; import "shared"; import("./route.js")',
  'route.js': createModule(300, 'import "@scope/lazy"'),
  'node_modules/large/index.js': createModule(4000, 'import "./more.js"; import "shared"'),
  'node_modules/large/more.js': createModule(4000),
  'node_modules/large/node_modules/shared/index.js': createModule(1000),
  'node_modules/shared/index.js': createModule(500),
  'node_modules/@scope/lazy/index.js': createModule(2000),
}
const FLAGS = ['main.js', '--splitting', '--format=esm', '--sourcemap', '--log-level=warning']

test('--analyze totals each package, and tells the copies of one apart', () => {
  const lines = runBuild(createProject(FILES), ...FLAGS, '--analyze')
    .trim()
    .split('\n')
  const rows = lines.map(line => line.trim().split(/ {2,}/))
  expect(rows.map(([label]) => label).filter(label => label !== '(other)')).toEqual([
    'Package',
    'large',
    '@scope/lazy',
    'shared (node_modules/large/node_modules/shared)',
    'shared (node_modules/shared)',
    '(project)',
    'Total',
  ])
  expect(rows[1]).toEqual(['large', '7.8kb', expect.stringMatching(/^6\d\.\d%$/), '2'])
})

test('--analyze=verbose lists each input with its importers', () => {
  const stderr = runBuild(createProject(FILES), ...FLAGS, '--analyze=verbose')
  expect(stderr).toMatch(/large\/more\.js .*\n.*└ node_modules\/large\/index\.js\n.*└ main\.js/)
})

test('--analyze=html draws sizes to scale, shows why a module is included, and keeps names as text', async () => {
  const markupName = '</script><!--<img src=x onerror=alert(1)>$&{{data}}'
  const project = createProject({
    ...FILES,
    'main.js': `${FILES['main.js']}; import "virtual"`,
    'rbundle.config.js': `export default { plugins: [{ name: 'virtual', setup(build) {
      build.onResolve({ filter: /^virtual$/ }, () => ({ path: ${JSON.stringify(markupName)}, namespace: 'virtual' }))
      build.onLoad({ filter: /./, namespace: 'virtual' }, () => ({ contents: ${JSON.stringify(createModule(3000))} }))
    } }] }`,
  })
  runBuild(project, ...FLAGS, '--analyze=html')
  await using browser = await launchChromium()
  const page = await browser.newPage()
  const requestedUrls = []
  page.on('request', request => requestedUrls.push(request.url()))
  await page.goto(pathToFileURL(project.resolvePath('rbundle-analysis.html')).href)
  const findCell = title => page.locator('main').getByTitle(title).last()
  async function measureArea(title) {
    const { width, height } = await findCell(title).boundingBox()
    return width * height
  }
  expect((await measureArea(/^large\n/)) / (await measureArea(/^shared\n/))).toBeCloseTo(8036 / 1536, 1)

  await findCell('node_modules/@scope/lazy/index.js').click()
  expect(await page.locator('aside li').allTextContents()).toEqual([
    'main.js',
    'route.js (dynamic-import)',
    'node_modules/@scope/lazy/index.js (import-statement)',
  ])
  await findCell(markupName).click()
  expect(await page.locator('aside h2').textContent()).toBe(`virtual:${markupName}`)

  await findCell(/^large\n/).click({ position: { x: 5, y: 5 } })
  expect(await page.locator('main button').count()).toBe(2)
  expect(requestedUrls).toHaveLength(1)
})
