// Computes the options of a subcommand. A flag overrides the config file, which overrides the defaults.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { BUILD_OPTIONS } = require('../api/options.js')
const { isObject } = require('../api/validation.js')
const { LOG_DEFAULTS, UsageError } = require('./flags.js')

/** @import { BuildOptions } from '../../index.js' */
/** @import { Command } from './flags.js' */

const CONFIG_NAMES = ['rbundle.config.ts', 'rbundle.config.js', 'rbundle.config.mjs']
const CONFIG_KEYS = [...Object.keys(BUILD_OPTIONS), 'serve']
const DEFAULT_ENTRY_POINT = 'index.html'

/** @type {(config: unknown, configName: string) => asserts config is Record<string, any>} */
function validateConfig(config, configName) {
  if (!isObject(config)) {
    throw new UsageError(`The default export of ${configName} must be an object, or a function that returns one`)
  }
  const unknownName = Object.keys(config).find(name => !CONFIG_KEYS.includes(name))
  if (unknownName === undefined) return
  const similarName = require('./suggestions.js').findSimilarName(unknownName, CONFIG_KEYS)
  const hint = similarName && `Did you mean "${similarName}"?`
  throw new UsageError(`Invalid option in ${configName}: ${JSON.stringify(unknownName)}`, hint)
}

/**
 * @param {Command} command
 * @param {string[]} configFiles Receives each path that the result depends on, whether or not it exists.
 * @returns {Promise<Record<string, any>>}
 */
async function readConfig({ name, options, cliOptions }, configFiles) {
  const candidates = (cliOptions.config ? [cliOptions.config] : CONFIG_NAMES).map(file => path.resolve(file))
  configFiles.push(...candidates.filter(candidate => !configFiles.includes(candidate)))
  const configPath = candidates.find(candidate => fs.existsSync(candidate))
  if (!configPath) {
    if (cliOptions.config) throw new UsageError(`The config file ${JSON.stringify(cliOptions.config)} does not exist`)
    return {}
  }
  const environment = { command: name, mode: options.mode ?? getDefaultMode(name) }
  const config = await require('./config-module.js').evaluateConfig(configPath, environment, configFiles)
  validateConfig(config, path.relative('', configPath))
  return config
}

/** @param {Command['name']} commandName */
const getDefaultMode = commandName => (commandName === 'dev' ? 'development' : 'production')

/**
 * @param {Command} command
 * @param {string[]} [configFiles] See `readConfig`.
 * @returns {Promise<BuildOptions>}
 */
async function loadOptions(command, configFiles = []) {
  // Plugins, such as those of Vue and Tailwind, choose their output by this variable.
  process.env.NODE_ENV ??= getDefaultMode(command.name)
  const options = { ...(await readConfig(command, configFiles)) }
  if (command.name !== 'dev') delete options.serve
  if (command.options.outdir) options.outfile = undefined
  if (command.options.outfile) options.outdir = undefined
  for (const [name, value] of Object.entries(command.options)) {
    const isMergedMap = BUILD_OPTIONS[name].endsWith('Map') && isObject(options[name])
    options[name] = isMergedMap ? { ...options[name], ...value } : value
  }
  options.logLevel ??= LOG_DEFAULTS.logLevel
  options.logLimit ??= LOG_DEFAULTS.logLimit
  options.bundle ??= true
  if (!options.outfile) options.outdir ??= 'dist'
  // A program for Node reads `process.env.NODE_ENV` when it runs, unless `mode` is given.
  if (command.name === 'dev' || (options.platform ?? 'browser') === 'browser')
    options.mode ??= getDefaultMode(command.name)
  if (command.name !== 'preview' && !options.entryPoints && !options.stdin) {
    if (!fs.existsSync(path.resolve(options.absWorkingDir ?? '', DEFAULT_ENTRY_POINT))) {
      const hint = `Name one, as in "rbundle ${command.name} src/main.ts", or set "entryPoints" in the config file.`
      throw new UsageError(`There is no entry point, and no ${DEFAULT_ENTRY_POINT} in this directory`, hint)
    }
    options.entryPoints = [DEFAULT_ENTRY_POINT]
  }
  return options
}

/** @type {(cliOptions: Command['cliOptions']) => string | undefined} `--host` alone means every interface. */
const getListenHost = ({ host }) => (host === true ? '0.0.0.0' : host || undefined)

module.exports = { getListenHost, loadOptions }
