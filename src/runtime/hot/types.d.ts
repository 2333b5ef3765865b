// The registry format, which src/link/hot renders, and the state of its runtime.

export type Namespace = Record<string, any>

/** A getter, or an index into `Definition.imports` with the name of an export. No name stands for the namespace. */
export type ExportTarget = (() => unknown) | [index: number, name?: string]

export interface Definition {
  /** The path of the module, relative to the working directory. */
  id: string
  /** The static imports come first. The id of an external module is `:` and the JSON arguments for `import()`. */
  imports: string[]
  /** One character for each import: `s` static, `r` require, `d` dynamic. `S` and `D` have the `defer` phase. */
  kinds: string
  /** One for each import, if the module may call `import.meta.hot.accept`. */
  specifiers?: string[]
  isCommonJs?: true
  /** The module has a top-level `await`. */
  isAsync?: true
  isNodeEsm?: true
  isData?: true
  css?: string
  /** The URL from which a `<link>` element loads this style sheet. */
  link?: string
  /**
   * Takes a `ModuleContext` and the namespace of each static import, and for CommonJS also `exports` and `module`.
   * For an ES module it is a generator, whose first step declares the exports and whose second step runs the body.
   */
  factory: (...parameters: any[]) => any
}

/** The state of a module that survives updates. */
export interface ModuleRecord {
  id: string
  definition?: Definition
  /** Absent until the module is linked, and from an update until it is linked again. */
  instance?: Instance
  /** The instance that an update has disposed of, until there is a new one. */
  disposedInstance?: Instance
  /** The modules whose `instance` imports this one. */
  importers: Set<ModuleRecord>
  isEntry: boolean
  wasUpdated: boolean
  externalNamespace?: Namespace
  data: object
}

export interface Acceptor {
  /** Includes the accepting module itself if it is self-accepting. */
  records: (ModuleRecord | undefined)[]
  callback: (namespaces: (Namespace | undefined)[]) => unknown
}

export interface HotState {
  acceptors: Acceptor[]
  disposeCallbacks: ((data: object) => unknown)[]
  pruneCallbacks: ((data: object) => unknown)[]
  listeners: [event: string, listener: Function][]
}

/** How importers in one interop mode see a CommonJS module. */
export interface CommonJsView {
  namespace: Namespace
  isFinal: boolean
}

/** One evaluation of a definition. */
export interface Instance {
  record: ModuleRecord
  definition: Definition
  /** One for each of `definition.imports`. */
  targets: ModuleRecord[]
  /** One for each static import, as it was when this instance was linked. An external module has no instance. */
  dependencies: (Instance | undefined)[]
  importedNamespaces: Namespace[]
  namespace: Namespace
  exports: Map<string, ExportTarget>
  /** The index of the import of each `export *`. */
  starIndices: number[]
  /** The imports that `export *` reaches whose names are known only once they have run. */
  dynamicStars?: (() => unknown)[]
  /** For CommonJS. The index is 1 for Node's interop mode. */
  views?: CommonJsView[]
  /** The result of `__esmAsync`, or for CommonJS a function that returns `module.exports`. */
  evaluate: any
  hasCompleted: boolean
  hot?: HotState
  /** The acceptors of the previous instance, which apply if this one throws before it has registered any. */
  inheritedAcceptors?: Acceptor[]
}

/** Defined by the client of the development server, in a page. */
export interface Client {
  runtime?: { applyUpdate(definitions: Definition[]): Promise<void> }
  reload(reason: string): void
  on(event: string, listener: Function): void
  off(event: string, listener: Function): void
  emit(event: string, payload: unknown): void
}
