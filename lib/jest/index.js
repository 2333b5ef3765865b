// `rbundle/jest`: a transformer for Jest.
'use strict'

const { readFileSync } = require('node:fs')
const path = require('node:path')
const { pathToFileURL } = require('node:url')
const rbundle = require('../../index.js')
const binding = require('../api/binding.js')
const { digestValue } = require('../prebundle/digest.js')

/** @import { BuildFailure, Loader, PartialMessage, TransformOptions } from '../../index.js' */
/** @import { FileProject, ProjectReader } from '../api/native.js' */
/** @import { JestOptions } from './types.js' */

/** @type {Record<string, Loader>} */
const LOADERS = { '.ts': 'ts', '.mts': 'ts', '.cts': 'ts', '.tsx': 'tsx' }
const RESERVED_OPTIONS = ['format', 'jest', 'sourcefile', 'sourcemap', 'tsconfigRaw']

/**
 * Jest shows only an error's message, so the source lines go in it.
 * @param {PartialMessage[]} errors
 */
function createCompileError(errors) {
  return new Error(rbundle.formatMessagesSync(errors, { kind: 'error', color: false }).join(''))
}

/**
 * Defines `import.meta` as a constant, because code that computed it would call modules that a test may mock.
 * @param {string} file
 */
function defineImportMeta(file) {
  return {
    'import.meta': JSON.stringify({ dirname: path.dirname(file), filename: file, url: pathToFileURL(file).href }),
  }
}

/**
 * Returns the compiler options in which the project's own tools have other defaults than TypeScript 7.
 * @param {string} rootDirectory
 * @param {boolean} tsJest
 */
function getCompilerDefaults(rootDirectory, tsJest) {
  const defaults = tsJest ? { target: 'ES2015' } : {}
  try {
    const manifest = readFileSync(require.resolve('typescript/package.json', { paths: [rootDirectory] }), 'utf8')
    // Before TypeScript 6 `strict` is off, so the decorator metadata of `string | null` is `String`.
    return parseInt(JSON.parse(manifest).version) < 6 ? { ...defaults, strict: false } : defaults
  } catch {
    return defaults
  }
}

/** @type {typeof import('./types.js').createTransformer} */
function createTransformer({ compatibility, tsconfig, loader, ...overrides } = {}) {
  const reserved = RESERVED_OPTIONS.find(name => name in overrides)
  if (reserved) throw new Error(`rbundle/jest sets "${reserved}" itself: remove it from the transformer's options`)
  const tsJest = compatibility === 'ts-jest'
  if (compatibility !== undefined && !tsJest) {
    throw new Error(
      `The "compatibility" option of rbundle/jest must be "ts-jest", not ${JSON.stringify(compatibility)}`,
    )
  }
  const loaders = { ...LOADERS, ...loader }
  /** @type {ProjectReader | undefined} */
  let reader
  /** @type {object | undefined} */
  let compilerDefaults
  /** @type {unknown} */
  let lastFileCache

  /** @type {(source: string, file: string, jest: JestOptions) => FileProject['tsconfigRaw']} */
  function readTsconfig(source, file, { cacheFS, config }) {
    reader ??= new binding.ProjectReader(config.rootDir, tsconfig && path.resolve(config.rootDir, tsconfig))
    // Jest creates a `cacheFS` for each test file, which is often enough for `--watch` to see an edit.
    if (cacheFS !== lastFileCache) reader.refresh()
    lastFileCache = cacheFS
    /** @type {FileProject} */
    const { errors, tsconfigRaw } = JSON.parse(reader.read(file, source))
    if (errors.length > 0) throw createCompileError(errors)
    compilerDefaults ??= getCompilerDefaults(config.rootDir, tsJest)
    return { ...tsconfigRaw, compilerOptions: { ...compilerDefaults, ...tsconfigRaw.compilerOptions } }
  }

  /** @type {(source: string, file: string, jest: JestOptions) => TransformOptions} */
  function createOptions(source, file, jest) {
    const tsconfigRaw = readTsconfig(source, file, jest)
    /** @type {Record<string, any>} */
    const { esModuleInterop, jsx, jsxFactory, module } = tsconfigRaw.compilerOptions ?? {}
    // ts-jest turns `esModuleInterop` on unless `module` is set, and the `node…` values of `module` imply it.
    const lacksInterop = !esModuleInterop && /^commonjs$/i.test(module)
    return {
      platform: 'node',
      target: `node${process.versions.node}`,
      jsx: jsx === 'react' || jsxFactory || overrides.jsxFactory ? 'transform' : 'automatic',
      charset: 'utf8',
      ...overrides,
      // Without --experimental-vm-modules, Jest can only `require`.
      supported: { 'dynamic-import': jest.supportsStaticESM || !!jest.supportsDynamicImport, ...overrides.supported },
      define: { ...(jest.supportsStaticESM ? {} : defineImportMeta(file)), ...overrides.define },
      // In CommonJS output, assigning to an import sets the property of its module, as with ts-jest.
      logOverride: { ...(jest.supportsStaticESM ? {} : { 'assign-to-import': 'silent' }), ...overrides.logOverride },
      format: jest.supportsStaticESM ? undefined : 'cjs',
      jest: { coverage: jest.instrument, tsJest, prefersDefaultProperty: tsJest && lacksInterop },
      loader: loaders[path.extname(file)] ?? 'jsx',
      sourcefile: file,
      // Jest reads the separate map, and debuggers read the inline one.
      sourcemap: 'both',
      tsconfigRaw,
    }
  }

  return {
    canInstrument: true,

    getCacheKey: (source, file, jest) =>
      digestValue([rbundle.version, source, createOptions(source, file, jest), jest.configString]),

    process(source, file, jest) {
      try {
        const { code, map } = rbundle.transformSync(source, createOptions(source, file, jest))
        return { code, map: JSON.parse(map) }
      } catch (error) {
        const { errors } = /** @type {Partial<BuildFailure>} */ (error)
        throw errors ? createCompileError(errors) : error
      }
    },
  }
}

exports.createTransformer = createTransformer
