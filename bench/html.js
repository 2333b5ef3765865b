// Times the whole `rbundle build` command beside `vite build` and `bun build`. It needs a release build and Chromium.
//
//   node bench/html.js [--runs 5] [--components 1000]
//
// Every tool builds the same index.html for production, with its defaults, over its own previous output.
'use strict'

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { parseArgs } = require('node:util')
const { gzipSync } = require('node:zlib')
const { launchChromium } = require('../__test__/support/chromium.js')
const { dependencies: versions } = require('./package.json')
const { compareRuns, installPackages, writeFiles } = require('./support.js')

const { values: flags } = parseArgs({
  options: { runs: { type: 'string', default: '5' }, components: { type: 'string', default: '1000' } },
})

const PACKAGE_NAMES = ['@emotion/react', '@emotion/styled', '@mui/material', 'bun', 'date-fns', 'react', 'react-dom']
const VITE_VERSION = '8.4.6'
const COMPONENTS_PER_ROUTE = 50
const MUI_COMPONENTS = ['Alert', 'Avatar', 'Badge', 'Button', 'Card', 'Fab', 'Link', 'MenuList', 'Paper', 'Typography']
const ORIGIN = 'http://app.localhost'

const packagesDirectory = installPackages('rbundle-bench-html', {
  ...Object.fromEntries(PACKAGE_NAMES.map(name => [name, versions[name]])),
  vite: VITE_VERSION,
})

/** Each tool writes to the directory `dist-<name>`. */
const COMMANDS = {
  rbundle: [process.execPath, path.join(__dirname, '../lib/cli/main.js'), 'build', '--outdir=dist-rbundle'],
  vite: [
    process.execPath,
    path.join(packagesDirectory, 'node_modules/vite/bin/vite.js'),
    'build',
    '--outDir=dist-vite',
  ],
  bun: [
    path.join(packagesDirectory, 'node_modules/.bin/bun'),
    ...['build', 'index.html', '--production', '--splitting', '--outdir=dist-bun'],
  ],
}

/** @param {number} id */
function generateComponent(id) {
  const container = MUI_COMPONENTS[id % MUI_COMPONENTS.length]
  return `import { ${container}, TextField } from '@mui/material'
import { addDays, format } from 'date-fns'
import { useMemo, useState } from 'react'

interface Row { name: string; dueDate: Date }

export function Panel${id}({ rowCount }: { rowCount: number }) {
  const [query, setQuery] = useState('')
  const rows = useMemo<Row[]>(
    () => Array.from({ length: rowCount }, (_, index) => ({ name: \`Task ${id}.\${index}\`, dueDate: addDays(0, index) })),
    [rowCount],
  )
  return (
    <section className="panel-${id}">
      <${container}>Panel ${id}</${container}>
      <TextField label="Search" value={query} onChange={event => setQuery(event.target.value)} />
      <ul>
        {rows.filter(row => row.name.includes(query)).map(row => (
          <li key={row.name}>{row.name}: {format(row.dueDate, 'yyyy-MM-dd')}</li>
        ))}
      </ul>
    </section>
  )
}
`
}

/** @type {(componentCount: number) => Generator<[string, string]>} */
function* generateDashboard(componentCount) {
  const ids = Array.from({ length: componentCount }, (_, id) => id)
  const routes = Map.groupBy(ids, id => Math.floor(id / COMPONENTS_PER_ROUTE))
  for (const [route, routeIds] of routes) {
    for (const id of routeIds) yield [`src/route${route}/Panel${id}.tsx`, generateComponent(id)]
    yield [`src/route${route}/style.css`, routeIds.map(id => `.panel-${id} {\n  margin: ${id % 9}px;\n}\n`).join('')]
    const imports = routeIds.map(id => `import { Panel${id} } from './Panel${id}'\n`).join('')
    const elements = routeIds.map(id => `<Panel${id} rowCount={2} />`).join('')
    yield [`src/route${route}/index.tsx`, `${imports}import './style.css'\nexport default () => <>${elements}</>\n`]
  }
  const lazyRoutes = Array.from(routes.keys(), route => `lazy(() => import('./route${route}'))`)
  yield [
    'src/main.tsx',
    `import { Suspense, lazy } from 'react'
import { createRoot } from 'react-dom/client'
const Route = [${lazyRoutes}][Number(location.hash.slice(1))]
createRoot(document.getElementById('root')!).render(<Suspense><Route /></Suspense>)
`,
  ]
}

/** @type {(name: string, generatedFiles: Iterable<[string, string]>) => string} */
function createApp(name, generatedFiles) {
  const directory = path.join(packagesDirectory, name)
  fs.rmSync(directory, { recursive: true, force: true })
  const exampleDirectory = path.join(__dirname, '../examples/react')
  fs.cpSync(exampleDirectory, directory, {
    recursive: true,
    filter: file => file !== path.join(exampleDirectory, 'dist'),
  })
  // Bun has no `import.meta.env`, and no public directory.
  const readFile = (/** @type {string} */ file) => fs.readFileSync(path.join(directory, file), 'utf8')
  writeFiles(directory, [
    ['index.html', readFile('index.html').replace(/<link.*/, '')],
    ['src/App.tsx', readFile('src/App.tsx').replace('import.meta.env.PUBLIC_TITLE', "'Counter'")],
    ...generatedFiles,
  ])
  return directory
}

/** @type {(directory: string, command: string[]) => number} */
function timeCommand(directory, [program, ...args]) {
  const startTime = performance.now()
  execFileSync(program, args, { cwd: directory, stdio: 'pipe' })
  return performance.now() - startTime
}

/** Checks that the page in `outputDirectory` renders `selector`, and returns the gzipped size of all its scripts. */
async function verifyOutput(outputDirectory, selector) {
  await using browser = await launchChromium()
  const page = await browser.newPage()
  await page.route('**', route => {
    const { pathname } = new URL(route.request().url())
    return route.fulfill({ path: path.join(outputDirectory, pathname) })
  })
  await page.goto(`${ORIGIN}/index.html`)
  await page.waitForSelector(selector)
  const scripts = fs.globSync('**/*.js', { cwd: outputDirectory })
  assert(scripts.length > 0)
  return scripts.reduce((sum, name) => sum + gzipSync(fs.readFileSync(path.join(outputDirectory, name))).length, 0)
}

async function compareTools(title, directory, selector) {
  console.log(title)
  const runners = {}
  for (const [name, command] of Object.entries(COMMANDS)) {
    // The first run also warms the file cache.
    timeCommand(directory, command)
    const gzipSize = await verifyOutput(path.join(directory, `dist-${name}`), selector)
    runners[`${name} (${(gzipSize / 1000).toFixed(1)} kB gz)`] = () => timeCommand(directory, command)
  }
  const [rbundleTime, viteTime, bunTime] = compareRuns(Number(flags.runs), runners)
  const formatRatio = time => (time / rbundleTime).toFixed(2)
  console.log(`vite / rbundle: ${formatRatio(viteTime)}\nbun / rbundle: ${formatRatio(bunTime)}\n`)
}

async function main() {
  await compareTools('examples/react', createApp('starter', []), 'button')
  const title = `${flags.components} components on lazy routes, with MUI and date-fns`
  await compareTools(title, createApp('dashboard', generateDashboard(Number(flags.components))), 'section li')
}

main()
