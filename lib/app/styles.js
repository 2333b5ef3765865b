// The plugins that run the project's own Sass and PostCSS. Their implementations load when a file first needs them.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** @import { BuildOptions, Plugin } from '../../index.js' */

const POSTCSS_CONFIG_PATTERN = /^(postcss\.config\.[cm]?[jt]s|\.postcssrc(\.json|\.ya?ml|\.[cm]?[jt]s)?)$/
const STYLE_SHEET_LOADERS = ['css', 'global-css', 'local-css']

/**
 * Searches from `directory` up to the nearest package.json, whose `postcss` field is the last candidate.
 * @param {string} directory
 * @returns {string | undefined}
 */
function findPostcssConfig(directory) {
  try {
    const names = fs.readdirSync(directory)
    const configName = names.find(name => POSTCSS_CONFIG_PATTERN.test(name))
    if (configName) return path.join(directory, configName)
    if (names.includes('package.json')) {
      const manifestPath = path.join(directory, 'package.json')
      return require('./styles/packages.js').readJson(manifestPath).postcss ? manifestPath : undefined
    }
  } catch {
    // The resolver reports an unreadable directory or an invalid package.json, if the build depends on it.
    return undefined
  }
  const parentDirectory = path.dirname(directory)
  return parentDirectory === directory ? undefined : findPostcssConfig(parentDirectory)
}

/** @type {(workingDirectory: string) => Plugin} */
function createSassPlugin(workingDirectory) {
  return {
    name: 'sass',
    setup(build) {
      /** @type {import('./styles/sass.js').SassCompiler | undefined} */
      let compiler
      const getCompiler = () => (compiler ??= new (require('./styles/sass.js').SassCompiler)(build, workingDirectory))
      build.onLoad({ filter: /\.s[ac]ss$/, namespace: 'file' }, args => {
        const extension = path.extname(args.path)
        const isModule = args.path.endsWith(`.module${extension}`)
        const loaders = build.initialOptions.loader ?? {}
        const loader = isModule ? (loaders[`.module${extension}`] ?? 'local-css') : (loaders[extension] ?? 'css')
        const isSourceRequested = args.with.type !== undefined || /[?&]raw(&|$)/.test(args.suffix)
        if (isSourceRequested || !STYLE_SHEET_LOADERS.includes(loader)) return undefined
        return getCompiler().compileModule(args.path, loader)
      })
      // Plugins for Vue name `<style lang="scss">` in this way, and leave its compilation to the bundler.
      build.onTransform({ filter: /[?&]lang\.s[ac]ss$/ }, ({ path: modulePath, loader, contents }) =>
        STYLE_SHEET_LOADERS.includes(loader) ? getCompiler().compileModule(modulePath, loader, contents) : undefined,
      )
    },
  }
}

/** @type {(workingDirectory: string, configPath: string) => Plugin} */
function createPostcssPlugin(workingDirectory, configPath) {
  return {
    name: 'postcss',
    setup(build) {
      /** @type {import('./styles/postcss.js').PostcssRunner | undefined} */
      let runner
      build.onTransform({ filter: /\.(css|pcss|postcss|s[ac]ss)$/ }, args => {
        if (!STYLE_SHEET_LOADERS.includes(args.loader)) return undefined
        runner ??= new (require('./styles/postcss.js').PostcssRunner)(build, workingDirectory, configPath)
        return runner.transformFile(args)
      })
    },
  }
}

/** @type {(options: BuildOptions) => Plugin[]} */
function createStylePlugins(options) {
  const workingDirectory = path.resolve(options.absWorkingDir ?? '')
  const plugins = [createSassPlugin(workingDirectory)]
  const configPath = findPostcssConfig(workingDirectory)
  if (configPath) plugins.push(createPostcssPlugin(workingDirectory, configPath))
  return plugins
}

module.exports = { createStylePlugins }
