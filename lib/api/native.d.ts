// The exports of the addon (src/node), and the types of the JSON that it sends.

import type { ImportKind, Loader, LogLevel, Message, Metafile, TsconfigRaw } from '../../index.js'

export type Contents = string | Uint8Array

/** JSON text, and the buffers that it refers to by index. */
export interface Packet {
  json: string
  buffers: Buffer[]
}

export interface TransformPacket {
  code: string
  map: string
  legalComments?: string
  /** A `NativeResult`. Absent if there are no messages and no mangle cache. */
  json?: string
}

/** The key of a JavaScript value in a `HandleTable`. */
export type Handle = number | null

export interface Log {
  errors: Message[]
  warnings: Message[]
  notices?: [LogLevel, Message][]
}

export interface NativeResult extends Log {
  mangleCache?: Record<string, string | false>
}

export interface NativeBuildResult extends NativeResult {
  /** `hash` and `bufferIndex` are absent for a file that was written to disk, unless `retainContents` was called. */
  files: { path: string; size: number; hash?: string; bufferIndex?: number }[]
  metafile?: Metafile
  update?: HotUpdate
}

/** The result of a successful build of a hot session, whose `files` has only the new and the changed outputs. */
export interface HotUpdate {
  /** Starts at 1, and increases by 1 with each update that has `code` or `reload`. */
  version: number
  /** A classic script whose completion value is the argument of the runtime's `applyUpdate`. */
  code?: string
  /** An output that cannot be replaced in a running page has changed. */
  reload?: true
  /** With `files` applied, every output is at `version`. */
  isComplete?: true
  /** The paths of all outputs, if `isComplete` is set. */
  paths?: string[]
}

export type Attributes = [string, string][]
export type BuildTrigger = 'request' | 'watch' | 'change'
export type ResolveRequest = [
  hookIds: number[],
  path: string,
  importer: string,
  namespace: string,
  resolveDir: string,
  kind: ImportKind,
  pluginData: Handle,
  attributes: Attributes,
]
export type LoadRequest = [
  hookIds: number[],
  path: string,
  namespace: string,
  suffix: string,
  pluginData: Handle,
  attributes: Attributes,
]
export type TransformRequest = [...LoadRequest, loader: Loader, bufferIndex: number]

/** The number is the request id for `sendResponse`, or 0 if no response is expected. For `done`, it is the call id. */
export type Event =
  | ['resolve', number, ResolveRequest]
  | ['load', number, LoadRequest]
  | ['transform', number, TransformRequest]
  | ['start', number, [trigger: BuildTrigger, changedPath: string | null]]
  | ['end', number, NativeBuildResult]
  | ['done', number, unknown?]

export interface NativeSession {
  getWorkingDirectory(): string
  getOutputDirectory(): string | null
  rebuild(onlyIfStale: boolean): void
  watch(delayMs: number): void
  unwatch(): void
  cancel(): void
  notifyWhenIdle(callId: number): void
  resolve(callId: number, request: string): void
  sendResponse(requestId: number, json?: string, contents?: Contents): void
  retainContents(): void
  /** In hot mode, the source maps of the scripts that hold modules are not among the `files` of a build. */
  readSourceMap(path: string): Buffer | null
  setKeepAlive(keepAlive: boolean): void
  close(): void
}

/** The tsconfig settings that apply to one file. */
export interface FileProject extends Log {
  /** The option to pass to `transform`. */
  tsconfigRaw: TsconfigRaw
  /** The tsconfig files that `tsconfigRaw` depends on. */
  configFiles: string[]
}

export interface ProjectReader {
  /** Returns a `FileProject`. `source` is needed to resolve the types of decorator metadata. */
  read(path: string, source?: string): string
  /** Clears the cache if a cached file has changed. */
  refresh(): void
}

export interface ModuleResolver {
  /** The file that `specifier` names in `directory`. */
  resolveModule(specifier: string, directory: string): string | null
  /** Clears the cache if a cached file has changed. */
  refreshCache(): void
}

export interface Binding {
  VERSION: string
  ModuleResolver: new (workingDir: string, conditions: string[], extensions: string[]) => ModuleResolver
  ProjectReader: new (workingDir: string, tsconfig?: string) => ProjectReader
  build(options: string, stdin?: Contents): Promise<Packet>
  buildSync(options: string, stdin?: Contents): Packet
  transform(options: string, input: Contents): Promise<TransformPacket>
  transformSync(options: string, input: Contents): TransformPacket
  openSession(
    options: string,
    stdin: Contents | undefined,
    hooks: string,
    isIncremental: boolean,
    onEvents: (events: Packet) => void,
  ): NativeSession | Packet
  formatMessages(messages: string, options: string): string
  analyzeMetafile(metafile: string, verbose: boolean, color: boolean): string
  formatSize(byteCount: number): string
  getMediaType(path: string): string
  writeFile(path: string, text: string): void
}
