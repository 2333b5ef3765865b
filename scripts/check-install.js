// Installs rbundle into an empty project, and uses the API, the command line, the Jest preset and `prebundle` there.
//
//   node scripts/check-install.js        from a tarball, with the addon that is already built
//   node scripts/check-install.js git    from the last commit, which compiles the addon
'use strict'

const assert = require('node:assert/strict')
const { execSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { pathToFileURL } = require('node:url')

const root = path.join(__dirname, '..')
const projectDirectory = fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-install-'))
process.on('exit', () => fs.rmSync(projectDirectory, { recursive: true, force: true }))

/** @param {string} command */
const runCommand = (command, cwd = projectDirectory) =>
  execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim()

const files = {
  'package.json': JSON.stringify({ private: true, jest: { preset: 'rbundle' } }),
  'add.ts': 'export const add = (a: number, b: number) => a + b',
  'main.ts': "import { add } from './add'; console.log(add(1, 2))",
  'add.test.ts': `import { add } from './add'
    jest.mock('./add', () => ({ add: (): number => 7 }))
    test('is mocked', () => expect(add(1, 2)).toBe(7))`,
  'api.mjs': `import { build } from 'rbundle'
    import 'rbundle/helpers'
    import { prebundle } from 'rbundle/prebundle'
    import plugin from 'rbundle/vite'
    await build({ entryPoints: ['main.ts'], bundle: true, outfile: 'out/api.js' })
    const { manifest } = await prebundle({ include: ['cjs-module-lexer'] })
    console.log(plugin().name, manifest.dependencies['cjs-module-lexer'].exports.includes('parse'))`,
}
for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(projectDirectory, name), text)

const source =
  process.argv[2] === 'git'
    ? `git+${pathToFileURL(root)}#${runCommand('git rev-parse HEAD', root)}`
    : `./${runCommand(`npm pack --ignore-scripts --silent --pack-destination "${projectDirectory}"`, root)}`
runCommand(`npm install --prefer-offline --no-audit --no-fund "${source}" jest@30`)

assert.equal(runCommand('node api.mjs'), 'rbundle true')
assert.equal(runCommand('node out/api.js'), '3')
runCommand('npx --no -- rbundle main.ts --bundle --outfile=out/cli.js --log-level=warning')
assert.equal(runCommand('node out/cli.js'), '3')
runCommand('node --require rbundle/helpers out/cli.js')
runCommand('npx --no -- jest --cacheDirectory=cache')
console.log(`rbundle works when installed from ${source}`)
