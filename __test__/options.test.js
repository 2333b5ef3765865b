// Checks that every description of the options, and of the message ids, agrees with its source of truth.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { BUILD_OPTIONS, OPTIONS, TRANSFORM_OPTIONS } = require('../lib/api/options.js')
const { BUILD_CLI_OPTIONS, parseFlags } = require('../lib/cli/flags.js')
const { PACKAGE_DIRECTORY } = require('./support')

const readFile = relativePath => fs.readFileSync(path.join(PACKAGE_DIRECTORY, relativePath), 'utf8')
const findCaptures = (text, pattern) => Array.from(text.matchAll(pattern), match => match[1])
const toSortedSet = items => [...new Set(items)].sort()
const toFlag = name => `--${name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`

/** Returns the property names of the block of `source` that starts with `heading`. */
function findFieldNames(source, heading, fieldPattern) {
  return findCaptures(source.split(heading)[1].split('\n}')[0], fieldPattern)
}

/** Returns the cells of the table rows of `page` whose first cell starts with code. */
function readTableRows(page) {
  return findCaptures(page, /^\| (`.*) \|$/gm).map(row => row.split('|').map(cell => cell.trim()))
}

describe('the option table', () => {
  const referenceRows = readTableRows(readFile('docs/options.md')).map(([nameCell, api, , , flagCell]) => ({
    name: nameCell.split('`')[1],
    api,
    flagSyntax: /^`(--.*)`$/.exec(flagCell)?.[1],
  }))

  test.each([
    ['BuildOptions', BUILD_OPTIONS],
    ['TransformOptions', TRANSFORM_OPTIONS],
  ])('matches %s in index.d.ts', (interfaceName, schema) => {
    const declaredNames = ['LogOptions', 'CommonOptions', interfaceName].flatMap(name =>
      findFieldNames(readFile('index.d.ts'), `export interface ${name} `, /^ {2}(\w+)\?:/gm),
    )
    expect(declaredNames.sort()).toEqual(Object.keys(schema).sort())
  })

  test("matches the addon's schema", () => {
    const schemaSource = readFile('src/options/schema.rs')
    const fieldNames = findFieldNames(schemaSource, 'struct RawOptions ', /^ {4}pub (\w+):/gm)
    const addonNames = fieldNames.map(name => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()))
    // `sourcefile` is sent as a property of `stdin`.
    const sentOptions = OPTIONS.filter(option => !option.isWrapperOnly && option.name !== 'sourcefile')
    // The dev server sets `hot`, which is not an option.
    expect(addonNames.sort()).toEqual(toSortedSet([...sentOptions.map(option => option.name), 'hot']))
  })

  test('matches the flags in the help text', () => {
    const optionNames = OPTIONS.filter(option => option.flag !== 'none').map(option => option.name)
    const expectedFlags = [...optionNames, ...Object.keys(BUILD_CLI_OPTIONS), 'help', 'version'].map(toFlag)
    expect(toSortedSet(readFile('lib/cli/help.txt').match(/--[a-z-]+/g))).toEqual(toSortedSet(expectedFlags))
  })

  test('matches the rows of docs/options.md', () => {
    const actual = referenceRows.map(({ name, api, flagSyntax }) => `${name} ${api} ${flagSyntax?.match(/[a-z-]+/)}`)
    const expected = OPTIONS.map(
      ({ name, only = 'both', flag }) => `${name} ${only} ${flag === 'none' ? undefined : toFlag(name)}`,
    )
    expect(actual.sort()).toEqual(expected.sort())
  })

  test('accepts each flag with the syntax that docs/options.md shows', () => {
    for (const { name, api, flagSyntax } of referenceRows.filter(row => row.flagSyntax)) {
      const argument = flagSyntax
        .replace(/[[\]]/g, '')
        .replace(/=BOOL$/, '=true')
        .replace(/=(N|MS|BYTES)$/, '=1')
      const { options, cliOptions } = parseFlags(api === 'transform' ? [argument] : ['main.js', argument])
      expect({ ...options, ...cliOptions }).toHaveProperty(name)
    }
  })

  test('rejects a flag for an option that has none', () => {
    for (const { name } of OPTIONS.filter(option => option.flag === 'none')) {
      expect(() => parseFlags(['main.js', `${toFlag(name)}=1`])).toThrow('Invalid build flag')
    }
  })
})

test('docs/messages.md lists exactly the message ids in src', () => {
  const sourceIds = []
  for (const file of fs.globSync('src/**/*.rs', { cwd: PACKAGE_DIRECTORY })) {
    const [source] = readFile(file).split('#[cfg(test)]\nmod tests')
    sourceIds.push(...findCaptures(source, /warn\w*\(\s*"([a-z]+[-.@a-z]*)",/g))
    // The binder also passes ids through variables, and has no other hyphenated string literals.
    if (file.split(path.sep).includes('semantic')) sourceIds.push(...findCaptures(source, /"([a-z]+(?:-[a-z]+)+)"/g))
  }
  const [, idTables] = readFile('docs/messages.md').split('## JavaScript')
  const documentedIds = readTableRows(idTables).map(([idCell]) => idCell.replaceAll('`', ''))
  expect(documentedIds.sort()).toEqual(toSortedSet(sourceIds))
})
