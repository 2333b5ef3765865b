// Converts `optimizeDeps.rolldownOptions` to the options of `build`.
'use strict'

const { resolveAsExternal } = require('../../prebundle/externals.js')
const { adaptPlugins, createContext, toLoader } = require('./adapter.js')
const { flattenPlugins, getHooks, validatePlugin } = require('./hooks.js')
const { UnsupportedError } = require('./unsupported.js')

/** @import { Rolldown } from 'vite8' with { 'resolution-mode': 'import' } */
/** @import { BuildOptions, Plugin } from '../../../index.js' */
/** @import { Phase } from '../../prebundle/options.js' */
/** @import { Host } from '../options.js' */
/** @typedef {Rolldown.InputOptions & { output?: Rolldown.OutputOptions }} RolldownOptions */

/**
 * For each group of options, the names that are converted, then those that need no conversion: they affect only
 * logging, optimization or the layout of the output, or Vite overrides them.
 * @type {Record<string, [converted: string[], ignored: string[]]>}
 */
const KNOWN_OPTIONS = {
  '': [
    ['external', 'moduleTypes', 'output', 'platform', 'plugins', 'resolve', 'transform', 'treeshake', 'tsconfig'],
    ['checks', 'devtools', 'input', 'logLevel', 'onLog', 'onwarn', 'optimization', 'preserveEntrySignatures', 'watch'],
  ],
  'resolve.': [
    ['alias', 'extensions', 'symlinks', 'tsconfigFilename'],
    ['conditionNames', 'mainFields'],
  ],
  'transform.': [['define', 'dropLabels', 'inject', 'jsx', 'target'], []],
  'transform.jsx.': [
    ['development', 'importSource', 'pragma', 'pragmaFrag', 'runtime'],
    ['pure', 'refresh', 'throwIfNamespace'],
  ],
  'output.': [
    ['banner', 'footer', 'intro', 'keepNames', 'minify', 'outro', 'plugins'],
    [
      'advancedChunks',
      'assetFileNames',
      'charset',
      'chunkFileNames',
      'codeSplitting',
      'comments',
      'dir',
      'entryFileNames',
      'format',
      'legalComments',
      'manualChunks',
      'minifyInternalExports',
      'sourcemap',
      'strictExecutionOrder',
      'topLevelVar',
    ],
  ],
}

const INJECTED_MODULE = 'rolldown-inject'

/** @param {string} name */
const createOptionError = name => new UnsupportedError(`this value of optimizeDeps.rolldownOptions.${name}`)

/**
 * @param {string} prefix A key of `KNOWN_OPTIONS`.
 * @param {object} options
 */
function validateOptionNames(prefix, options) {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue
    if (!KNOWN_OPTIONS[prefix].flat().includes(name))
      throw new UnsupportedError(`optimizeDeps.rolldownOptions.${prefix}${name}`)
    if (typeof value === 'object' && `${prefix}${name}.` in KNOWN_OPTIONS)
      validateOptionNames(`${prefix}${name}.`, value)
  }
}

/**
 * @param {Rolldown.ExternalOption} external
 * @returns {Plugin}
 */
const createExternalPlugin = external => ({
  name: 'rolldownOptions.external',
  setup(build) {
    build.onResolve({ filter: /^/ }, async ({ path: specifier, importer, kind }) => {
      if (kind === 'entry-point' || kind === 'url-token') return
      const isExternal =
        typeof external === 'function'
          ? await external(specifier, importer, false)
          : [external]
              .flat()
              .some(pattern => (typeof pattern === 'string' ? pattern === specifier : specifier.search(pattern) >= 0))
      if (isExternal) return resolveAsExternal(specifier, kind)
    })
  },
})

/**
 * Provides `INJECTED_MODULE`, which exports each global of `inject` under its name.
 * @param {Record<string, string | [string, string]>} inject
 * @param {string} root
 * @returns {Plugin}
 */
const createInjectPlugin = (inject, root) => ({
  name: `rolldownOptions.transform.inject ${JSON.stringify(inject)}`,
  setup(build) {
    const statements = Object.entries(inject).map(([globalName, source]) => {
      const [specifier, imported = 'default'] = [source].flat()
      const [from, local, exported] = [specifier, imported, globalName].map(text => JSON.stringify(text))
      return imported === '*'
        ? `export * as ${exported} from ${from}`
        : `export { ${local} as ${exported} } from ${from}`
    })
    build.onResolve({ filter: new RegExp(`^${INJECTED_MODULE}$`) }, () => ({
      path: 'globals',
      namespace: INJECTED_MODULE,
    }))
    build.onLoad({ filter: /^/, namespace: INJECTED_MODULE }, () => ({
      contents: statements.join('\n'),
      resolveDir: root,
    }))
  },
})

/**
 * @param {NonNullable<RolldownOptions['transform']>['jsx']} jsx
 * @returns {BuildOptions}
 */
function convertJsx(jsx = {}) {
  if (jsx === false) return {}
  if (jsx === 'preserve') return { jsx }
  if (typeof jsx === 'string') return { jsx: jsx === 'react' ? 'transform' : 'automatic' }
  const { runtime, development, importSource, pragma, pragmaFrag } = jsx
  if (runtime === 'classic') return { jsx: 'transform', jsxFactory: pragma, jsxFragment: pragmaFrag }
  return { jsxDev: development, jsxImportSource: importSource }
}

/**
 * Joins the text that the output options and the plugins give for `names`.
 * @param {('banner' | 'footer' | 'intro' | 'outro')[]} names
 * @param {Rolldown.OutputOptions} output
 * @param {Rolldown.Plugin[]} plugins
 */
function joinAddons(names, output, plugins) {
  const addons = names.flatMap(name => [output[name] ?? [], getHooks(plugins, name).map(hook => hook.handler)].flat())
  if (addons.some(addon => typeof addon !== 'string'))
    throw new UnsupportedError(`a function as the optimizer's ${names.join(' or ')}`)
  return addons.length ? { js: addons.join('\n') } : undefined
}

/**
 * @param {RolldownOptions} rolldownOptions
 * @param {Plugin[]} esbuildPlugins
 * @param {Host} host
 * @param {Phase} phase
 * @returns {Promise<RolldownOptions & { plugins: Rolldown.Plugin[] }>}
 */
async function runOptionsHooks(rolldownOptions, esbuildPlugins, host, phase) {
  // Vite appends a converted copy of each esbuild plugin. The originals run instead.
  const plugins = (await flattenPlugins(rolldownOptions.plugins)).filter(
    ({ name }) => !esbuildPlugins.some(plugin => plugin.name === name),
  )
  // Plugins tell the search from the bundle by the names of Vite's own plugins.
  const marker = { name: phase === 'scan' ? 'vite:dep-scan:resolve' : 'vite:dep-pre-bundle' }
  /** @type {RolldownOptions} */
  let options = { platform: 'browser', ...rolldownOptions, plugins: [...plugins, marker] }
  for (const { plugin, handler } of getHooks(plugins, 'options')) {
    options = (await handler.call(createContext(plugin, host), options)) ?? options
  }
  return {
    ...options,
    plugins: (await flattenPlugins([options.plugins, options.output?.plugins])).filter(plugin => plugin !== marker),
  }
}

/**
 * Throws an `UnsupportedError` for an option or a hook that has no equivalent.
 * @param {Host} host
 * @param {Phase} phase
 * @returns {Promise<BuildOptions>}
 */
async function convertRolldownOptions(host, phase) {
  const { root, optimizeDeps } = host.environment.config
  const esbuildPlugins = /** @type {Plugin[]} */ (optimizeDeps.esbuildOptions?.plugins ?? [])
  const options = await runOptionsHooks(optimizeDeps.rolldownOptions ?? {}, esbuildPlugins, host, phase)
  const {
    plugins,
    external,
    moduleTypes = {},
    platform,
    treeshake,
    resolve = {},
    transform = {},
    output = {},
  } = options
  const { tsconfig = resolve.tsconfigFilename } = options
  const aliases = Object.entries(resolve.alias ?? {})
  validateOptionNames('', options)
  for (const plugin of plugins) validatePlugin(plugin)
  if (aliases.some(([name, target]) => typeof target !== 'string' || /^[./]|[*$/]$/.test(name)))
    throw createOptionError('resolve.alias')

  /** @type {BuildOptions} */
  const converted = {
    ...convertJsx(transform.jsx),
    platform,
    alias: /** @type {Record<string, string>} */ (resolve.alias),
    resolveExtensions: resolve.extensions,
    preserveSymlinks: resolve.symlinks === false,
    tsconfig: typeof tsconfig === 'string' ? tsconfig : undefined,
    loader: Object.fromEntries(
      Object.entries(moduleTypes).map(([extension, type]) => [extension.replace(/^\.?/, '.'), toLoader(type)]),
    ),
    define: transform.define,
    dropLabels: transform.dropLabels,
    inject: transform.inject && [INJECTED_MODULE],
    target: transform.target,
    treeShaking: treeshake === false ? false : undefined,
    ignoreAnnotations: treeshake === false || (typeof treeshake === 'object' && treeshake.annotations === false),
    keepNames: output.keepNames,
    minify: !!output.minify && output.minify !== 'dce-only',
    banner: joinAddons(['banner', 'intro'], output, plugins),
    footer: joinAddons(['outro', 'footer'], output, plugins),
    plugins: [
      ...(external ? [createExternalPlugin(external)] : []),
      ...(transform.inject ? [createInjectPlugin(transform.inject, root)] : []),
      ...(plugins.length ? [adaptPlugins(plugins, options, host)] : []),
      ...esbuildPlugins,
    ],
  }
  return Object.fromEntries(Object.entries(converted).filter(([, value]) => value !== undefined))
}

module.exports = { convertRolldownOptions }
