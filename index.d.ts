// The types of rbundle's API. They are compatible with esbuild's; additions are marked "rbundle only".

export type Platform = 'browser' | 'node' | 'neutral'
export type Format = 'esm' | 'cjs' | 'iife' | 'umd'
export type Loader =
  | 'base64'
  | 'binary'
  | 'copy'
  | 'css'
  | 'dataurl'
  | 'default'
  | 'empty'
  | 'file'
  | 'global-css'
  | 'js'
  | 'json'
  | 'jsx'
  | 'local-css'
  | 'text'
  | 'ts'
  | 'tsx'
export type LogLevel = 'verbose' | 'debug' | 'info' | 'warning' | 'error' | 'silent'
export type LogStyle = 'default' | 'visualstudio'
export type Charset = 'ascii' | 'utf8'
export type Drop = 'console' | 'debugger'
export type AbsPaths = 'code' | 'log' | 'metafile'

/** Controls what is printed to standard error. Results always contain every error and warning. */
export interface LogOptions {
  /** Default: `warning` for a build, `silent` for a transform. */
  logLevel?: LogLevel
  /** The maximum number of messages printed; 0 for no limit. Default: 10. */
  logLimit?: number
  logStyle?: LogStyle
  /** Default: whether standard error is a terminal with colours. */
  color?: boolean
}

export interface CommonOptions extends LogOptions {
  /** Overrides the level of messages by `id`. A message raised to `error` fails the call. */
  logOverride?: Record<string, LogLevel>
  /** Where paths are absolute instead of relative to the working directory. */
  absPaths?: AbsPaths[]

  /** Default: `browser`. */
  platform?: Platform
  /** Default: as written; when bundling, `iife` for browsers, `cjs` for Node and otherwise `esm`. */
  format?: Format
  /** The variable that receives the exports in `iife` and `umd`. It may be dotted. */
  globalName?: string
  /** rbundle only. The global variable that provides each external import, in `iife` and `umd`. */
  globals?: Record<string, string>

  /** Editions and engines that the output must run on, such as `es5` or `['chrome100', 'node20']`. */
  target?: string | string[]
  /** Overrides `target` for single features. */
  supported?: Record<string, boolean>
  /** rbundle only. `external` imports helpers from `rbundle/helpers` instead of inlining them. */
  helpers?: 'inline' | 'external'
  /** Settings that replace any tsconfig.json. */
  tsconfigRaw?: string | TsconfigRaw

  jsx?: 'transform' | 'preserve' | 'automatic'
  jsxFactory?: string
  jsxFragment?: string
  jsxImportSource?: string
  jsxDev?: boolean
  /** Keeps JSX elements whose value is unused. */
  jsxSideEffects?: boolean

  /** Replaces globals, which may be dotted, with JSON values or other names, given as source text. */
  define?: Record<string, string>
  /** Globals whose calls can be removed when their value is not used. */
  pure?: string[]
  drop?: Drop[]
  /** Removes the statements that have these labels. */
  dropLabels?: string[]
  /** Default: on when bundling, and for `iife` and `umd`. */
  treeShaking?: boolean
  /** Ignores `@__PURE__` comments and `sideEffects` in package.json. */
  ignoreAnnotations?: boolean

  /** Enables `minifyWhitespace`, `minifyIdentifiers` and `minifySyntax`. */
  minify?: boolean
  minifyWhitespace?: boolean
  minifyIdentifiers?: boolean
  minifySyntax?: boolean
  /** Functions and classes keep their `name` property when they are renamed. */
  keepNames?: boolean
  /** Renames the properties that match. */
  mangleProps?: RegExp
  /** Exceptions to `mangleProps`. */
  reserveProps?: RegExp
  /** `mangleProps` applies to quoted names too. */
  mangleQuoted?: boolean
  /** The names chosen by an earlier call; `false` keeps a name. The result has the updated cache. */
  mangleCache?: Record<string, string | false>

  /** Default: `ascii`, which escapes other characters. */
  charset?: Charset
  /** Breaks lines at about this many bytes. */
  lineLimit?: number
  /** Where to emit `@license`, `@preserve` and `/*!` comments. Default: `eof` when bundling, otherwise `inline`. */
  legalComments?: 'none' | 'inline' | 'eof' | 'linked' | 'external'

  sourcemap?: boolean | 'linked' | 'inline' | 'external' | 'both'
  sourceRoot?: string
  /** Default: true. */
  sourcesContent?: boolean
}

export interface TsconfigRaw {
  compilerOptions?: {
    alwaysStrict?: boolean
    baseUrl?: string
    emitDecoratorMetadata?: boolean
    experimentalDecorators?: boolean
    importsNotUsedAsValues?: 'remove' | 'preserve' | 'error'
    jsx?: 'preserve' | 'react-native' | 'react' | 'react-jsx' | 'react-jsxdev'
    jsxFactory?: string
    jsxFragmentFactory?: string
    jsxImportSource?: string
    paths?: Record<string, string[]>
    preserveValueImports?: boolean
    rewriteRelativeImportExtensions?: boolean
    strict?: boolean
    strictNullChecks?: boolean
    target?: string
    useDefineForClassFields?: boolean
    verbatimModuleSyntax?: boolean
  }
}

export interface BuildOptions extends CommonOptions {
  /** Paths, packages or patterns with `*`. The other two forms also name each output. */
  entryPoints?: (string | { in: string; out: string })[] | Record<string, string>
  /** An entry point given as text. */
  stdin?: StdinOptions
  /** The base of relative paths. Default: the process's working directory. */
  absWorkingDir?: string
  /** Resolves imports and includes them in the output. */
  bundle?: boolean
  plugins?: Plugin[]

  /** Imports to exclude from the bundle. Each may contain one `*`. */
  external?: string[]
  packages?: 'bundle' | 'external'
  /** Maps a package name to its replacement. */
  alias?: Record<string, string>
  /** Extra conditions for `exports` and `imports` in package.json. */
  conditions?: string[]
  mainFields?: string[]
  resolveExtensions?: string[]
  /** Additional directories to search for packages. */
  nodePaths?: string[]
  /** Identifies a file by its path as imported, without resolving symbolic links. */
  preserveSymlinks?: boolean
  /** One tsconfig for every file. */
  tsconfig?: string
  /** By extension, with its dot. */
  loader?: Record<string, Loader>
  /** Files whose exports replace the globals of the same names. */
  inject?: string[]

  outfile?: string
  outdir?: string
  /** The directory that `[dir]` is relative to. Default: the lowest common ancestor of the entry points. */
  outbase?: string
  /** Such as `{ '.js': '.mjs' }`. */
  outExtension?: Record<string, string>
  /** These three are templates with `[dir]`, `[name]`, `[hash]` and `[ext]`. */
  entryNames?: string
  chunkNames?: string
  assetNames?: string
  /** Selects the `.env.[mode]` files and sets `import.meta.env.MODE`. Default for an app: `production`. */
  mode?: string
  /** The prefixes of the variables in `import.meta.env`. Default: `VITE_` and `PUBLIC_`. */
  envPrefix?: string | string[]
  /** A directory whose files are copied to `outdir`. Default for an app: `public`. */
  publicDir?: string | false
  /** The prefix of the URLs of chunks and assets. */
  publicPath?: string
  /** Text to prepend to `js` or `css` outputs. */
  banner?: Record<string, string>
  /** Text to append to `js` or `css` outputs. */
  footer?: Record<string, string>
  /** Default: true. With `false`, the result has `outputFiles` instead. */
  write?: boolean
  /** Allows an output to overwrite an input. */
  allowOverwrite?: boolean
  /** Adds a description of the inputs and outputs to the result. */
  metafile?: boolean

  /** Puts shared and `import()`ed code in chunks, in `esm`, `cjs` or `iife`. */
  splitting?: boolean
  /** rbundle only. The packages or path patterns that go in each named chunk. */
  manualChunks?: Record<string, string[]>
  /** rbundle only. Chunks of fewer bytes are merged where that changes no behaviour. */
  minChunkSize?: number
  /** rbundle only. Writes one tree-shaken output for each source module. Implies `bundle`. */
  preserveModules?: boolean
  /** rbundle only. Type-checks the entry points and emits their declarations, with the project's `typescript`. */
  dts?: boolean
  /** rbundle only. The global array through which `iife` chunks register. */
  chunkLoadingGlobal?: string
  /** rbundle only. The timeout for loading an `iife` chunk, in milliseconds. Default: 120,000. */
  chunkLoadTimeout?: number
  /** rbundle only. The `crossorigin` attribute of the script tags that load `iife` chunks. */
  crossOrigin?: 'anonymous' | 'use-credentials'
}

export interface StdinOptions {
  contents: string | Uint8Array
  /** The directory that imports are resolved from. */
  resolveDir?: string
  /** The input's name in messages and source maps. */
  sourcefile?: string
  loader?: Loader
}

export interface TransformOptions extends CommonOptions {
  /** Default: `js`. `default` selects the loader by the extension of `sourcefile`. */
  loader?: Loader
  /** The input's name in messages and source maps. */
  sourcefile?: string
  banner?: string
  footer?: string
  /** rbundle only. Hoists `jest.mock` above imports, and makes CommonJS exports properties that tests can replace. */
  jest?:
    | boolean
    | {
        /** Inserts Istanbul's coverage counters, registered under `sourcefile`. */
        coverage?: boolean
        /** Imports stay in position, and a module reads its own exported variables from `exports`. */
        tsJest?: boolean
        /** A default import is the `default` property of any CommonJS module that has one. */
        prefersDefaultProperty?: boolean
      }
}

export interface Location {
  file: string
  namespace: string
  /** From 1. */
  line: number
  /** In bytes, from 0. */
  column: number
  /** In bytes. */
  length: number
  lineText: string
  suggestion: string
}

export interface Note {
  text: string
  location: Location | null
}

export interface Message extends Note {
  /** The key for `logOverride`. */
  id: string
  pluginName: string
  notes: Note[]
  /** The value that a plugin threw, or the `detail` that it returned. */
  detail: any
}

export interface PartialNote {
  text?: string
  location?: Partial<Location> | null
}

export interface PartialMessage extends PartialNote {
  id?: string
  pluginName?: string
  notes?: PartialNote[]
  detail?: any
}

export interface OutputFile {
  path: string
  contents: Uint8Array
  /** Changes when the contents do. */
  hash: string
  /** `contents` as UTF-8, decoded on first use. */
  readonly text: string
}

/** `Value` when `Option` is known to be `On`, and otherwise `Value | undefined`. */
type When<Option, On, Value> = Value | (Option extends On ? never : undefined)

export interface BuildResult<Options extends BuildOptions = BuildOptions> {
  errors: Message[]
  warnings: Message[]
  outputFiles: When<Options['write'], false, OutputFile[]>
  metafile: When<Options['metafile'], true, Metafile>
  mangleCache: When<Options['mangleCache'], object, Record<string, string | false>>
}

export interface TransformResult<Options extends TransformOptions = TransformOptions> {
  code: string
  /** Empty unless a separate source map was requested. */
  map: string
  warnings: Message[]
  mangleCache: When<Options['mangleCache'], object, Record<string, string | false>>
  legalComments: When<Options['legalComments'], 'external', string>
}

/** The error that a failed call throws or rejects with. */
export interface BuildFailure extends Error {
  errors: Message[]
  warnings: Message[]
}
export type TransformFailure = BuildFailure

export type ImportKind =
  | 'entry-point'
  | 'import-statement'
  | 'require-call'
  | 'dynamic-import'
  | 'require-resolve'
  | 'import-rule'
  | 'composes-from'
  | 'url-token'

export interface Metafile {
  inputs: Record<
    string,
    {
      bytes: number
      imports: {
        path: string
        kind: ImportKind
        external?: boolean
        original?: string
        with?: Record<string, string>
      }[]
      format?: 'cjs' | 'esm'
      with?: Record<string, string>
    }
  >
  outputs: Record<
    string,
    {
      bytes: number
      inputs: Record<string, { bytesInOutput: number }>
      imports: { path: string; kind: ImportKind | 'file-loader'; external?: boolean }[]
      exports: string[]
      entryPoint?: string
      cssBundle?: string
    }
  >
}

export interface Plugin {
  name: string
  setup: (build: PluginBuild) => void | Promise<void>
}

/** A callback may be asynchronous, and may return nothing. */
type Callback<Args extends unknown[], Result> = (
  ...args: Args
) => Result | null | undefined | void | Promise<Result | null | undefined | void>

export interface PluginBuild {
  /** The build's options. Changes made during `setup` take effect. */
  initialOptions: BuildOptions
  /** rbundle's own API, under the name that plugins expect. */
  esbuild: Api
  /** Resolves a path as an import would be, through `onResolve` callbacks too. */
  resolve(path: string, options?: ResolveOptions): Promise<ResolveResult>
  onStart(callback: Callback<[], OnStartResult>): void
  /** Matching callbacks run in order until one returns a path or `external`. */
  onResolve(options: OnResolveOptions, callback: Callback<[args: OnResolveArgs], OnResolveResult>): void
  /** Matching callbacks run in order until one returns contents. */
  onLoad(options: OnLoadOptions, callback: Callback<[args: OnLoadArgs], OnLoadResult>): void
  /** rbundle only. Every matching callback transforms the loaded module, in order. */
  onTransform(options: OnTransformOptions, callback: Callback<[args: OnTransformArgs], OnTransformResult>): void
  onEnd(callback: Callback<[result: BuildResult], OnEndResult>): void
  onDispose(callback: () => void): void
}

/** Selects the paths that a callback receives. */
export interface OnResolveOptions {
  filter: RegExp
  /** Default: any. */
  namespace?: string
}
export type OnLoadOptions = OnResolveOptions
export type OnTransformOptions = OnResolveOptions

export interface OnStartResult {
  errors?: PartialMessage[]
  warnings?: PartialMessage[]
}
export type OnEndResult = OnStartResult

interface HookResult extends OnStartResult {
  /** Replaces the plugin's name in the messages. */
  pluginName?: string
  /** Absolute paths of files whose changes should cause a rebuild. */
  watchFiles?: string[]
  /** Absolute paths of directories in which a new or removed entry should cause a rebuild. */
  watchDirs?: string[]
}

export interface OnResolveArgs {
  path: string
  importer: string
  /** The namespace of the importer. */
  namespace: string
  resolveDir: string
  kind: ImportKind
  /** From the `onLoad` callback that loaded the importer. */
  pluginData: any
  /** The import's attributes. */
  with: Record<string, string>
}

export interface OnResolveResult extends HookResult {
  /** Absolute in the `file` namespace, unless it is external. */
  path?: string
  external?: boolean
  /** `false` lets the module be dropped when nothing from it is used. */
  sideEffects?: boolean
  /** Default: `file`. */
  namespace?: string
  /** A `?query` or `#hash` that distinguishes modules with the same path. */
  suffix?: string
  pluginData?: any
}

export interface ResolveOptions extends Partial<OnResolveArgs> {
  path?: never
  pluginName?: string
}

export interface ResolveResult {
  errors: Message[]
  warnings: Message[]
  path: string
  external: boolean
  sideEffects: boolean
  namespace: string
  suffix: string
  pluginData: any
}

export interface OnLoadArgs {
  path: string
  namespace: string
  suffix: string
  /** From the `onResolve` callback that returned the path. */
  pluginData: any
  with: Record<string, string>
}

export interface OnLoadResult extends HookResult {
  contents?: string | Uint8Array
  /** Default: `js`. */
  loader?: Loader
  /** The directory that the module's imports are resolved from. */
  resolveDir?: string
  pluginData?: any
}

export interface OnTransformArgs extends OnLoadArgs {
  contents: string
  /** For a page it is `html`, which no option accepts. */
  loader: Loader
}

export interface OnTransformResult extends HookResult {
  contents?: string | Uint8Array
  /** Default: unchanged. */
  loader?: Loader
  /** A source map from the new contents to those that the callback was given. */
  map?: string | object | null
}

export interface BuildContext<Options extends BuildOptions = BuildOptions> {
  /** Builds, compiling only the modules that have changed. */
  rebuild(): Promise<BuildResult<Options>>
  /** Builds now, and again after every change. Results go to `onEnd` callbacks. */
  watch(options?: WatchOptions): Promise<void>
  serve(options?: ServeOptions): Promise<ServeResult>
  /** Stops the build in progress, and resolves when it has ended. */
  cancel(): Promise<void>
  /** Waits for the build in progress, then stops watching and serving and frees the context. */
  dispose(): Promise<void>
}

export interface WatchOptions {
  /** The delay between a change and the rebuild, in milliseconds. */
  delay?: number
}

export interface ServeOptions {
  /** Default: `127.0.0.1`. */
  host?: string
  /** Default: the first free port from 8000 to 8009. 0 selects any free port. */
  port?: number
  /** A directory to serve along with the outputs. It must contain the output directory. */
  servedir?: string
  /** The file to send for a path that matches nothing. */
  fallback?: string
  /** With `certfile`, enables HTTPS. */
  keyfile?: string
  certfile?: string
  cors?: CORSOptions
  onRequest?: (args: ServeOnRequestArgs) => void
  /** Serves an app with hot updates, as `rbundle dev` does. Excludes `servedir` and `fallback`. */
  hot?: boolean
  /** With `hot`: the servers to forward to, by path prefix, or by regular expression if the key starts with `^`. */
  proxy?: Record<string, string | ProxyOptions>
}

export interface ProxyOptions {
  target: string
  /** Sends the target's name as `Host`. */
  changeOrigin?: boolean
  /** Maps the path, with its query, to the one to request. */
  rewrite?: (path: string) => string
  /** Forwards WebSockets too. Default: `true`. */
  ws?: boolean
  /** Verifies the target's certificate. Default: `true`. */
  secure?: boolean
  headers?: Record<string, string>
  /** Adds the `X-Forwarded-*` headers. */
  xfwd?: boolean
  /** Replaces the domain of each `Set-Cookie`. */
  cookieDomainRewrite?: string
}

export interface ConfigOptions extends BuildOptions {
  /** The options of `rbundle dev`. */
  serve?: Omit<ServeOptions, 'hot' | 'servedir' | 'fallback'>
}

export interface CORSOptions {
  /** The origins that may read responses. Each may contain one `*`. */
  origin?: string | string[]
}

export interface ServeOnRequestArgs {
  remoteAddress: string
  method: string
  path: string
  status: number
  timeInMS: number
}

export interface ServeResult {
  hosts: string[]
  port: number
}

export interface FormatMessagesOptions {
  kind: 'error' | 'warning'
  color?: boolean
  terminalWidth?: number
  logStyle?: LogStyle
}

export interface AnalyzeMetafileOptions {
  color?: boolean
  /** Shows the chain of imports that leads to each file. */
  verbose?: boolean
}

/** For esbuild's browser build. rbundle runs only in Node, and rejects these options. */
export interface InitializeOptions {
  wasmURL?: string | URL
  wasmModule?: object
  worker?: boolean
}

/** `Given`, with any key that `Known` lacks made an error. */
export type SameShape<Known, Given extends Known> = Given & Record<Exclude<keyof Given, keyof Known>, never>

export function build<T extends BuildOptions>(options: SameShape<BuildOptions, T>): Promise<BuildResult<T>>
/** As `build`, but without plugins. */
export function buildSync<T extends BuildOptions>(options: SameShape<BuildOptions, T>): BuildResult<T>
/** A build that can be run again, watched and served. */
export function context<T extends BuildOptions>(options: SameShape<BuildOptions, T>): Promise<BuildContext<T>>

/** Compiles one source text, with no access to the file system. */
export function transform<T extends TransformOptions>(
  input: string | Uint8Array,
  options?: SameShape<TransformOptions, T>,
): Promise<TransformResult<T>>
export function transformSync<T extends TransformOptions>(
  input: string | Uint8Array,
  options?: SameShape<TransformOptions, T>,
): TransformResult<T>

/** Formats each message for a terminal. */
export function formatMessages(messages: PartialMessage[], options: FormatMessagesOptions): Promise<string[]>
export function formatMessagesSync(messages: PartialMessage[], options: FormatMessagesOptions): string[]

/** Formats a table of the size of each input in each output. */
export function analyzeMetafile(metafile: Metafile | string, options?: AnalyzeMetafileOptions): Promise<string>
export function analyzeMetafileSync(metafile: Metafile | string, options?: AnalyzeMetafileOptions): string

/** The argument of a function that `rbundle.config.ts` exports. */
export interface ConfigEnvironment {
  command: 'build' | 'dev' | 'preview'
  /** The `--mode` flag. By default, `'development'` for `dev` and otherwise `'production'`. */
  mode: string
}

export type Config = ConfigOptions | ((environment: ConfigEnvironment) => ConfigOptions | Promise<ConfigOptions>)

/** Returns `config`. It gives `rbundle.config.ts` its types. */
export function defineConfig(config: ConfigOptions): ConfigOptions
export function defineConfig(config: Config): Config

/** Never needed: rbundle is ready as soon as it is loaded. */
export function initialize(options: InitializeOptions): Promise<void>
/** Cancels and disposes of every context. Later calls work as before. */
export function stop(): Promise<void>

/** rbundle's own version. */
export const version: string

declare const api: {
  analyzeMetafile: typeof analyzeMetafile
  analyzeMetafileSync: typeof analyzeMetafileSync
  build: typeof build
  buildSync: typeof buildSync
  context: typeof context
  defineConfig: typeof defineConfig
  formatMessages: typeof formatMessages
  formatMessagesSync: typeof formatMessagesSync
  initialize: typeof initialize
  stop: typeof stop
  transform: typeof transform
  transformSync: typeof transformSync
  version: string
}
type Api = typeof api

export default api
