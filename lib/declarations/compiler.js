// Runs the project's `tsc`. Its command line is the same in TypeScript 5, 6 and 7, whereas its JavaScript API is not.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const { createRequire } = require('node:module')
const os = require('node:os')
const path = require('node:path')
const consumers = require('node:stream/consumers')
const { parseCompilerOutput, readText } = require('./diagnostics.js')

/** @import { PartialMessage } from '../../index.js' */
/** @import { EncodedOptions } from './main.js' */

/**
 * @typedef {object} Compilation
 * @property {PartialMessage[]} errors
 * @property {string[]} inputFiles The absolute paths of the files of the program, and of its tsconfig.
 * @property {(source: string) => string} getEmittedPath The temporary path of the declarations of `source`.
 */

/** For a project without a tsconfig: the options that resolve imports and read syntax as the build does. */
const DEFAULT_COMPILER_OPTIONS = {
  allowImportingTsExtensions: true,
  jsx: 'preserve',
  module: 'esnext',
  moduleResolution: 'bundler',
  resolveJsonModule: true,
  skipLibCheck: true,
  strict: true,
  target: 'esnext',
}

/** Overrides whatever would stop the compiler from writing exactly one declaration file for each source. */
const REQUIRED_COMPILER_OPTIONS = {
  composite: false,
  declaration: true,
  declarationMap: false,
  emitBOM: false,
  emitDeclarationOnly: true,
  incremental: false,
  newLine: 'lf',
  noEmit: false,
  outFile: null,
  tsBuildInfoFile: null,
}

/** @param {string} file */
const isDeclaration = file => /\.d(\.[^./\\]+)?\.[cm]?ts$/.test(file)
/** @param {string} file */
const isScript = file => /\.([cm]?[jt]s|[jt]sx)$/.test(file)
/** @type {(directory: string, file: string) => boolean} */
const isInDirectory = (directory, file) => file.startsWith(path.join(directory, path.sep))

/**
 * Whether `file` declares something that no import is needed for. Any other `.d.ts` file that `include` matches, such
 * as the output of a build in another format, is checked only if it is imported.
 * @param {string} file
 */
function isAmbient(file) {
  if (!isDeclaration(file)) return false
  const text = readText(file)
  return (
    !/^(import|export)\b/m.test(text) ||
    /\bdeclare\s+(global|module)\b|^export as |<reference |^import\s*['"]/m.test(text)
  )
}

/**
 * Replaces the extension of a script with that of its declarations: `a.mts` and `a.mjs` become `a.d.mts`.
 * @param {string} file
 */
function toDeclarationPath(file) {
  const extension = path.extname(file)
  return `${file.slice(0, file.length - extension.length)}.d.${/^\.([cm])[jt]s$/.exec(extension)?.[1] ?? ''}ts`
}

/** @type {(directory: string) => string | undefined} */
function findNearestConfig(directory) {
  const file = path.join(directory, 'tsconfig.json')
  if (fs.existsSync(file)) return file
  return path.dirname(directory) === directory ? undefined : findNearestConfig(path.dirname(directory))
}

/** @param {string} directory */
function findCompilerScript(directory) {
  for (const base of [directory, process.cwd()]) {
    const requireFromProject = createRequire(path.join(base, 'package.json'))
    try {
      const manifestPath = requireFromProject.resolve('typescript/package.json')
      return path.resolve(manifestPath, '..', requireFromProject(manifestPath).bin.tsc)
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'MODULE_NOT_FOUND') throw error
    }
  }
  throw new Error('"dts" requires the package "typescript". Run "npm install --save-dev typescript".')
}

/** @param {string} file */
function removeOnExit(file) {
  process.on('exit', () => fs.rmSync(file, { recursive: true, force: true, maxRetries: 3 }))
  return file
}

class Compiler {
  #options
  #outputDirectory
  #scriptPath = ''
  /** @type {string[]} */
  #temporaryConfigPaths = []

  /**
   * @param {EncodedOptions} options
   * @param {string} outputDirectory
   */
  constructor(options, outputDirectory) {
    this.#options = options
    this.#outputDirectory = outputDirectory
  }

  /**
   * Checks `entryFiles`, the files that they import, and the ambient declarations of their tsconfig.
   * @param {string[]} entryFiles
   * @returns {Promise<Compilation>}
   */
  async compileFiles(entryFiles) {
    this.#scriptPath = findCompilerScript(path.dirname(entryFiles[0]))
    const project = await this.#findProject(entryFiles[0])
    // The declarations of an earlier build are not inputs, even if `include` matches them.
    const hasSeparateOutputs = !isInDirectory(this.#outputDirectory, entryFiles[0])
    const ambientFiles = project.files.filter(
      file => !(hasSeparateOutputs && isInDirectory(this.#outputDirectory, file)) && isAmbient(file),
    )
    const rootDir = path.parse(entryFiles[0]).root
    const declarationDir = removeOnExit(fs.mkdtempSync(path.join(os.tmpdir(), 'rbundle-dts-')))
    const hasJavaScriptEntry = entryFiles.some(file => /jsx?$/.test(file))
    const config = {
      extends: project.configPath,
      compilerOptions: {
        ...(!project.configPath && DEFAULT_COMPILER_OPTIONS),
        ...(hasJavaScriptEntry && { allowJs: true }),
        ...REQUIRED_COMPILER_OPTIONS,
        rootDir,
        declarationDir,
      },
      files: [...entryFiles, ...ambientFiles],
      include: [],
    }
    const directory = project.configPath ? path.dirname(project.configPath) : process.cwd()
    const configPath = this.#writeTemporaryConfig(directory, JSON.stringify(config))
    const { status, output } = await this.#runCompiler(configPath, '--listFiles')
    const { errors, files } = parseCompilerOutput(output, this.#temporaryConfigPaths)
    if (status !== 0 && errors.length === 0) throw new Error(`"tsc" failed with status ${status}:\n${output}`)
    const hasConfigFile = project.configPath && !this.#options.tsconfigRaw
    return {
      errors,
      inputFiles: hasConfigFile ? [...files, /** @type {string} */ (project.configPath)] : files,
      getEmittedPath: source => path.join(declarationDir, toDeclarationPath(path.relative(rootDir, source))),
    }
  }

  /**
   * Returns the tsconfig that applies to `entryFile`, and the files that it includes.
   * @param {string} entryFile
   * @returns {Promise<{ configPath?: string, files: string[] }>}
   */
  async #findProject(entryFile) {
    const { tsconfig, tsconfigRaw } = this.#options
    let configPath = tsconfig ? path.resolve(tsconfig) : undefined
    if (tsconfigRaw) configPath = this.#writeTemporaryConfig(process.cwd(), tsconfigRaw)
    configPath ??= findNearestConfig(path.dirname(entryFile))
    if (!configPath) return { files: [] }
    const project = await this.#readProject(configPath)
    if (project.files.includes(entryFile)) return project
    for (const reference of project.references) {
      const referenced = await this.#readProject(reference)
      if (referenced.files.includes(entryFile)) return referenced
    }
    return project
  }

  /** @param {string} configPath */
  async #readProject(configPath) {
    const { status, output } = await this.#runCompiler(configPath, '--showConfig')
    /** @type {{ files?: string[], references?: { path: string }[] }} Compiling reports the errors of a tsconfig. */
    const { files = [], references = [] } = status === 0 ? JSON.parse(output) : {}
    /** @param {string} file */
    const toAbsolute = file => path.resolve(configPath, '..', file)
    return {
      configPath,
      files: files.map(toAbsolute),
      references: references.map(({ path: file }) =>
        toAbsolute(file.endsWith('.json') ? file : `${file}/tsconfig.json`),
      ),
    }
  }

  /**
   * The file is in the project, because `types`, `typeRoots` and `${configDir}` are relative to its directory.
   * @type {(directory: string, text: string) => string}
   */
  #writeTemporaryConfig(directory, text) {
    const configPath = path.join(
      directory,
      `.rbundle-${process.pid}-${this.#temporaryConfigPaths.length}.tsconfig.json`,
    )
    this.#temporaryConfigPaths.push(configPath)
    fs.writeFileSync(removeOnExit(configPath), text)
    return configPath
  }

  /** @type {(configPath: string, flag: string) => Promise<{ status: number | string, output: string }>} */
  async #runCompiler(configPath, flag) {
    const args = [this.#scriptPath, '--project', configPath, '--pretty', 'false', flag]
    const child = spawn(process.execPath, args, { windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] })
    process.prependListener('exit', () => child.kill('SIGKILL'))
    const [[status, signal], stdout, stderr] = await Promise.all([
      once(child, 'close'),
      consumers.text(child.stdout),
      consumers.text(child.stderr),
    ])
    return { status: status ?? signal, output: status === 0 ? stdout : stdout + stderr }
  }
}

module.exports = { Compiler, isDeclaration, isInDirectory, isScript, toDeclarationPath }
