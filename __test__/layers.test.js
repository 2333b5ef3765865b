// Holds the imports between the directories of src/ and lib/ to one direction.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** A layer may import only from the layers before it. */
const RUST_LAYERS = ['base', 'options', 'ir', 'js', 'css', 'html', 'runtime', 'resolve', 'scan', 'link', 'api', 'node']
const JAVASCRIPT_LAYERS = ['api', 'app', 'declarations', 'serve', 'dev', 'prebundle', 'jest', 'vite', 'cli']

const ROOT = path.join(__dirname, '..')

function readFiles(directory, pattern) {
  return fs.globSync(pattern, { cwd: path.join(ROOT, directory) }).map(name => ({
    name,
    layer: name.split(path.sep)[0],
    text: fs.readFileSync(path.join(ROOT, directory, name), 'utf8'),
  }))
}

/** Lists each file that is outside `layers`, and each import of a later layer. */
function findViolations(files, layers, listImportedLayers) {
  return files.flatMap(file => {
    if (!layers.includes(file.layer)) return [`${file.name} is in no layer`]
    const laterLayers = layers.slice(layers.indexOf(file.layer) + 1)
    const violations = listImportedLayers(file).filter(layer => laterLayers.includes(layer))
    return violations.map(layer => `${file.name} imports ${layer}`)
  })
}

const findCaptures = (text, pattern) => Array.from(text.matchAll(pattern), match => match[1])

const rustFiles = readFiles('src', '**/*.rs').filter(file => file.name !== 'lib.rs')

test('a Rust layer imports only from earlier layers', () => {
  function listImportedLayers({ name, text }) {
    // A path can also reach the crate root through one `super::` for each level of the module.
    const depth = name.split(path.sep).length - Number(path.basename(name) === 'mod.rs')
    const paths = findCaptures(text, new RegExp(String.raw`(?:crate::|(?:super::){${depth}})(\w+|\{[^;]*)`, 'g'))
    return paths.flatMap(importPath => findCaptures(importPath, /(?:^|[{,]\s*)(\w+)/g))
  }
  expect(findViolations(rustFiles, RUST_LAYERS, listImportedLayers)).toEqual([])
})

test('a JavaScript layer imports only from earlier layers', () => {
  const listImportedLayers = ({ name, text }) =>
    findCaptures(text, /require\('(\.[^']*)'\)/g).map(specifier => path.join(name, '..', specifier).split(path.sep)[0])
  expect(findViolations(readFiles('lib', '**/*.js'), JAVASCRIPT_LAYERS, listImportedLayers)).toEqual([])
})

test.each([
  ['napi', /\bnapi(_derive)?::/, 'node'],
  ["SWC Next's parser", /\bswc_next_\w+::/, path.join('js', 'parse')],
])('only one directory uses %s', (_library, pattern, directory) => {
  const users = rustFiles.filter(({ text }) => pattern.test(text)).map(({ name }) => name)
  expect(users).not.toEqual([])
  expect(users.filter(name => !name.startsWith(directory + path.sep))).toEqual([])
})
