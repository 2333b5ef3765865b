// The child process that implements `dts`. src/api/declarations.rs starts it, and describes the protocol.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const readline = require('node:readline')
const { Compiler, isScript } = require('./compiler.js')
const { createOutputs } = require('./outputs.js')

/** @import { Compilation } from './compiler.js' */

/**
 * @typedef {object} EncodedOptions The build options that matter here, as lib/api/options.js encodes them.
 * @property {[input: string, output: string | null][]} [entryPoints]
 * @property {string} [tsconfig]
 * @property {string} [tsconfigRaw]
 * @property {string[]} [external]
 * @property {'bundle' | 'external'} [packages]
 */

/**
 * @typedef {object} LinkedScripts All paths are absolute.
 * @property {{ source: string, output: string, isEntry: boolean }[]} scripts
 * @property {string} outbase
 */

/** @param {string[]} files */
const toSortedScripts = files => [...new Set(files)].filter(isScript).sort()

/**
 * The entry files that can be found without the resolver and plugins, so that the compiler starts with the build.
 * @param {EncodedOptions} options
 */
function predictEntryFiles({ entryPoints = [] }) {
  const files = entryPoints.flatMap(([input]) => (input.includes('*') ? fs.globSync(input) : [input]))
  return toSortedScripts(files.filter(file => fs.existsSync(file)).map(file => fs.realpathSync(file)))
}

/** @param {() => Promise<any>} readRequest */
async function generateDeclarations(readRequest) {
  /** @type {[EncodedOptions, string]} */
  const [options, outputDirectory] = await readRequest()
  const compiler = new Compiler(options, outputDirectory)
  const predictedFiles = predictEntryFiles(options)
  /** @type {Promise<Compilation> | undefined} */
  let pendingCompilation = predictedFiles.length > 0 ? compiler.compileFiles(predictedFiles) : undefined
  // A failure is reported below, after the second request.
  const settledCompilation = pendingCompilation?.catch(() => {})

  /** @type {LinkedScripts} */
  const linked = await readRequest()
  const entryFiles = toSortedScripts(linked.scripts.filter(script => script.isEntry).map(script => script.source))
  if (entryFiles.length === 0) throw new Error('"dts" requires an entry point that is a TypeScript or JavaScript file')
  if (!pendingCompilation || entryFiles.join('\0') !== predictedFiles.join('\0')) {
    await settledCompilation
    pendingCompilation = compiler.compileFiles(entryFiles)
  }
  const compilation = await pendingCompilation
  const { errors, inputFiles } = compilation
  const files = errors.length ? [] : await createOutputs(compilation, entryFiles, linked, options, outputDirectory)
  const watchFiles = inputFiles.filter(file => !file.split(path.sep).includes('node_modules'))
  return { errors, files, watchFiles }
}

async function main() {
  const input = readline.createInterface({ input: process.stdin })
  const lines = input[Symbol.asyncIterator]()
  // The `exit` listeners stop the compiler and remove its temporary files.
  input.on('close', () => process.exit())
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1))
  const readRequest = async () => JSON.parse((await lines.next()).value ?? '')
  const response = await generateDeclarations(readRequest).catch(error => ({
    errors: [{ text: error.message }],
    files: [],
    watchFiles: [],
  }))
  process.stdout.write(`\n${JSON.stringify(response)}`, () => process.exit())
}

main()
