// The types of `rbundle/prebundle`.

import type { BuildOptions, Message } from '../../index.js'

/** The options of `build` that apply to dependencies. */
export type BundleOptions = Pick<
  BuildOptions,
  | 'alias'
  | 'conditions'
  | 'define'
  | 'jsx'
  | 'jsxDev'
  | 'jsxImportSource'
  | 'keepNames'
  | 'loader'
  | 'mainFields'
  | 'minify'
  | 'plugins'
  | 'preserveSymlinks'
  | 'resolveExtensions'
  | 'sourcemap'
  | 'supported'
  | 'target'
>

/** A specifier, as if a file in `resolveDir` imported it. */
export interface Request {
  specifier: string
  resolveDir: string
}

export interface PrebundleOptions extends BundleOptions {
  /** The app's directory, which other paths are relative to. Default: the working directory. */
  root?: string
  /** The pages and modules to search for imports, as paths or glob patterns. Default: the `.html` files in `root`. */
  entries?: string[]
  /** Dependencies that the search cannot find. `a > b` is the `b` that package `a` sees; `a/icons/*` is a glob pattern. */
  include?: (string | Request)[]
  /** Packages, with their subpaths, that stay as bare imports. */
  exclude?: string[]
  /** Default: `node_modules/.rbundle`. */
  cacheDir?: string
  /** The URL at which `cacheDir` is served. Default: its path from `root`, after a `/`. */
  base?: string
  /**
   * Identifies everything that the output of the plugins depends on, such as their options.
   * Without it, a bundle that is made with plugins is never reused.
   */
  pluginCacheKey?: string
  /** Bundles even if the cache is up to date. */
  force?: boolean
  /** Whether a package that is linked into `node_modules` is a dependency (the default) or part of the app. */
  linked?: 'bundle' | 'source'
  /** With `external`, the style sheets, images and components that dependencies import stay as imports of absolute paths. */
  assets?: 'bundle' | 'external'
  /**
   * Names to add to those found in a CommonJS dependency, by specifier.
   * With `false`, such a dependency has only a default export, which is its `module.exports`.
   */
  namedExports?: Record<string, string[]> | false
}

export interface Dependency {
  /** The ES module, relative to `cacheDir`. Its name changes whenever it or a file that it imports does. */
  file: string
  /** The style sheets that it imports, joined in one file, relative to `cacheDir`. */
  css?: string
  exports: string[]
  /** Of the contents of `file`. */
  hash: string
  /** The absolute path that the specifier resolves to. */
  source: string
  commonjs: boolean
}

export interface Manifest {
  /** Changes when any file does. */
  hash: string
  /** By specifier. */
  dependencies: Record<string, Dependency>
  /** For a specifier that means different files in different directories: by the importers' directory, relative to `root`. */
  scopes: Record<string, Record<string, Dependency>>
  /** Every file, with chunks, assets and source maps, relative to `cacheDir`. */
  files: string[]
}

export interface ImportMap {
  imports: Record<string, string>
  scopes: Record<string, Record<string, string>>
}

export interface PrebundleResult {
  manifest: Manifest
  importMap: ImportMap
  /** Absolute. */
  cacheDir: string
  /** Whether the cache was up to date, so that nothing was bundled. */
  cached: boolean
  /** Imports that do not resolve, files of the app that do not compile, and the warnings of a new bundle. */
  warnings: Message[]
}

/** Bundles the packages that an app imports as ES modules, unless they are in the cache. Fails as `build` does. */
export function prebundle(options?: PrebundleOptions): Promise<PrebundleResult>
