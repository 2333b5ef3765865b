// Parses command-line arguments into API options. The flags are derived from the API's `OPTIONS` table.
'use strict'

const { BUILD_OPTIONS, OPTIONS, TRANSFORM_OPTIONS } = require('../api/options.js')

/** @import { Schema, TypeName } from '../api/validation.js' */

/** @typedef {'build' | 'dev' | 'preview'} Subcommand */

/**
 * @typedef {object} Command
 * @property {Subcommand | 'bundle' | 'transform'} name Without a subcommand, esbuild's two forms.
 * @property {Record<string, any>} options Passed to the API.
 * @property {Record<string, any>} cliOptions The options that the CLI implements itself.
 */

/** @param {'repeated' | 'none'} flag */
const findOptionNames = flag => new Set(OPTIONS.filter(option => option.flag === flag).map(option => option.name))

const REPEATED_FLAGS = findOptionNames('repeated')
const API_ONLY = findOptionNames('none')

/** @type {import('../../index.js').LogOptions} */
const LOG_DEFAULTS = { logLevel: 'info', logLimit: 6 }

/** @type {Subcommand[]} */
const SUBCOMMANDS = ['build', 'dev', 'preview']

/** @type {Schema} */
const REPORT_FLAGS = { analyze: 'booleanOrString', mangleCache: 'string', metafile: 'string' }
/** @type {Schema} */
const WATCH_FLAGS = { watch: 'booleanOrString', watchDelay: 'integer' }
/** @type {Schema} */
const SERVE_FLAGS = {
  certfile: 'string',
  corsOrigin: 'strings',
  keyfile: 'string',
  serve: 'booleanOrString',
  serveFallback: 'string',
  servedir: 'string',
}
/** @type {Schema} */
const APP_SERVER_FLAGS = { config: 'string', host: 'booleanOrString', port: 'integer' }

/** @type {Record<Command['name'], Schema>} The flags that the CLI implements, for each command. */
const CLI_SCHEMAS = {
  transform: { mangleCache: 'string' },
  bundle: { ...REPORT_FLAGS, ...WATCH_FLAGS, ...SERVE_FLAGS, sourcefile: 'string' },
  build: { ...REPORT_FLAGS, ...WATCH_FLAGS, config: 'string' },
  dev: APP_SERVER_FLAGS,
  preview: APP_SERVER_FLAGS,
}
/** @type {Schema} */
const BUILD_CLI_OPTIONS = Object.assign({}, ...Object.values(CLI_SCHEMAS))
const PREVIEW_OPTION_NAMES = ['color', 'logLevel', 'mode', 'outdir', 'publicPath']

/** The options that the flags of other tools correspond to. */
const FOREIGN_FLAGS = new Map([
  ['-c', 'config'],
  ['-d', 'outdir'],
  ['-m', 'mode'],
  ['-o', 'outfile'],
  ['-p', 'port'],
  ['-w', 'watch'],
  ['--base', 'publicPath'],
])

/** An invalid command line. `hint` is printed as a note. */
class UsageError extends Error {
  /**
   * @param {string} message
   * @param {string} [hint]
   */
  constructor(message, hint) {
    super(message)
    this.hint = hint
  }
}

/** @param {string} flag */
const toCamelCase = flag => flag.replace(/-([a-z])/g, (_, letter) => letter.toUpperCase())

/** @param {string} name */
const toFlag = name => `--${name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`

/** @param {string} text */
const splitList = text => (text ? text.split(',') : [])

/**
 * Returns the syntax that follows the name of a flag. It is empty if the value is optional.
 * @param {string} name
 * @param {TypeName} type
 */
function getFlagSyntax(name, type) {
  if (type.endsWith('Map')) return ':KEY=VALUE'
  if (REPEATED_FLAGS.has(name)) return ':VALUE'
  return type.startsWith('boolean') ? '' : '=VALUE'
}

/**
 * @param {TypeName} type
 * @param {string | undefined} text Absent for a flag without a value.
 * @param {string} argument
 * @returns {unknown}
 */
function parseValue(type, text, argument) {
  /** @param {string} hint */
  const createError = hint =>
    new UsageError(`Invalid value ${JSON.stringify(text)} in ${JSON.stringify(argument)}`, hint)
  if (text === undefined) return true
  switch (type) {
    case 'boolean':
    case 'booleanMap':
    case 'booleanOrObject':
      if (text !== 'true' && text !== 'false') throw createError('Valid values are "true" or "false".')
      return text === 'true'
    case 'booleanOrString':
    case 'stringOrFalse':
      return text === 'true' || (text !== 'false' && text)
    case 'integer':
      if (!/^\d+$/.test(text)) throw createError('The value must be a non-negative integer.')
      return Number(text)
    case 'regExp':
      try {
        return new RegExp(text)
      } catch (error) {
        throw createError(/** @type {Error} */ (error).message)
      }
    case 'stringOrStrings':
    case 'strings':
    case 'stringsMap':
      return splitList(text)
    default:
      return text
  }
}

/** @type {(commandName: Command['name']) => Schema} The options of the API that `commandName` has flags for. */
function getApiSchema(commandName) {
  const entries = Object.entries(commandName === 'transform' ? TRANSFORM_OPTIONS : BUILD_OPTIONS)
  /** @param {string} name */
  const hasFlag = name => (commandName === 'preview' ? PREVIEW_OPTION_NAMES.includes(name) : !API_ONLY.has(name))
  return Object.fromEntries(entries.filter(([name]) => hasFlag(name)))
}

/**
 * Explains why `commandName` does not accept `argument`, or suggests a similar flag.
 * @type {(commandName: Command['name'], argument: string) => string | undefined}
 */
function getUnknownFlagHint(commandName, argument) {
  const [flag] = argument.split(/[:=]/)
  const name = toCamelCase(flag.slice(2))
  if (flag.startsWith('--') && flag === toFlag(name) && !API_ONLY.has(name)) {
    /** @param {Command['name']} otherName */
    const acceptsFlag = otherName => Object.hasOwn({ ...getApiSchema(otherName), ...CLI_SCHEMAS[otherName] }, name)
    if (commandName === 'transform' && acceptsFlag('bundle')) return 'This flag needs an entry point or "--bundle".'
    const subcommands = SUBCOMMANDS.filter(acceptsFlag).map(subcommand => `"rbundle ${subcommand}"`)
    if (subcommands.length) return `This flag belongs to ${subcommands.join(' and ')}.`
    if (acceptsFlag('bundle')) return 'This flag does not apply to a subcommand.'
  }
  const schema = { ...getApiSchema(commandName), ...CLI_SCHEMAS[commandName] }
  const { findSimilarName } = require('./suggestions.js')
  const similarName = FOREIGN_FLAGS.get(flag) ?? findSimilarName(flag, [...Object.keys(schema), 'help', 'version'])
  if (similarName === 'help' || similarName === 'version') return `Did you mean "--${similarName}"?`
  if (!similarName || !Object.hasOwn(schema, similarName)) return undefined
  return `Did you mean "${toFlag(similarName)}${getFlagSyntax(similarName, schema[similarName])}"?`
}

/**
 * @param {Command} command
 * @param {Schema} apiSchema
 * @param {string} argument
 */
function addFlag(command, apiSchema, argument) {
  const [, flag = '', separator, rest] = /^--([a-z-]+)(?:([:=])(.*))?$/s.exec(argument) ?? []
  const name = toCamelCase(flag)
  // `--loader=ts` applies to standard input, whereas `--loader:.ext=ts` is the API option.
  const isStdinLoader = command.name === 'bundle' && name === 'loader' && separator === '='
  /** @type {Schema} */
  const cliSchema = isStdinLoader ? { loader: 'string' } : CLI_SCHEMAS[command.name]
  const isCliOption = Object.hasOwn(cliSchema, name)
  const schema = isCliOption ? cliSchema : apiSchema
  const flagKind = command.name === 'bundle' ? 'build' : command.name
  /** @param {string} [hint] */
  const createError = hint => new UsageError(`Invalid ${flagKind} flag: ${JSON.stringify(argument)}`, hint)
  if (!Object.hasOwn(schema, name)) throw createError(getUnknownFlagHint(command.name, argument))

  const type = schema[name]
  const syntax = getFlagSyntax(name, type)
  const values = isCliOption ? command.cliOptions : command.options
  const equalsIndex = rest?.indexOf('=')
  const hasExpectedSeparator = syntax ? separator === syntax[0] : separator !== ':'
  if (!hasExpectedSeparator || (syntax === ':KEY=VALUE' && equalsIndex < 0)) {
    throw createError(`This flag is written "--${flag}${syntax}".`)
  }
  if (syntax === ':VALUE') {
    values[name] ??= []
    values[name].push(rest)
  } else if (syntax === ':KEY=VALUE') {
    values[name] ??= Object.create(null)
    values[name][rest.slice(0, equalsIndex)] = parseValue(type, rest.slice(equalsIndex + 1), argument)
  } else {
    values[name] = parseValue(type, rest, argument)
  }
}

/** @param {string} argument */
function parseEntryPoint(argument) {
  const equalsIndex = argument.indexOf('=')
  return equalsIndex < 0 ? argument : { out: argument.slice(0, equalsIndex), in: argument.slice(equalsIndex + 1) }
}

/** @type {(cliOptions: Command['cliOptions'], name: string, allowedValues: string[]) => void} */
function validateFlagValue(cliOptions, name, allowedValues) {
  if (typeof cliOptions[name] !== 'string' || allowedValues.includes(cliOptions[name])) return
  const forms = [`"--${name}"`, ...allowedValues.map(value => `"--${name}=${value}"`)]
  throw new UsageError(`Invalid value in "--${name}=${cliOptions[name]}"`, `Use ${forms.join(' or ')}.`)
}

/**
 * Without a subcommand, an entry point, `--bundle` or a server, the command transforms standard input.
 * @param {string[]} args
 * @returns {Command}
 */
function parseFlags(args) {
  const positionals = args.filter(argument => !argument.startsWith('-'))
  const subcommand = SUBCOMMANDS.find(name => name === positionals[0])
  const isBundle = positionals.length > 0 || args.some(argument => /^--(bundle|serve|servedir)(=|$)/.test(argument))
  /** @type {Command} */
  const command = { name: subcommand ?? (isBundle ? 'bundle' : 'transform'), options: {}, cliOptions: {} }
  const apiSchema = getApiSchema(command.name)
  for (const argument of args) {
    if (argument.startsWith('-')) addFlag(command, apiSchema, argument)
  }
  validateFlagValue(command.cliOptions, 'analyze', ['verbose', 'html'])
  validateFlagValue(command.cliOptions, 'watch', ['forever'])
  const entryPoints = positionals.slice(subcommand ? 1 : 0).map(parseEntryPoint)
  if (subcommand === 'preview' && entryPoints.length) {
    throw new UsageError('"rbundle preview" takes no entry point', 'Use "--outdir=DIR" to choose the directory.')
  }
  if (command.name === 'bundle' || entryPoints.length) command.options.entryPoints = entryPoints
  return command
}

module.exports = { API_ONLY, BUILD_CLI_OPTIONS, LOG_DEFAULTS, UsageError, parseFlags }
