// Types for the code of an app: `import.meta.hot`, `import.meta.env`, `import.meta.glob` and imports of other files.
// Add "rbundle/client" to `compilerOptions.types` in tsconfig.json.

declare namespace RBundle {
  type ModuleNamespace = Record<string, any>

  interface Update {
    type: 'js-update' | 'css-update'
    /** The module that accepts the update. */
    path: string
    acceptedPath: string
    timestamp: number
  }

  /** The payload of each event of `import.meta.hot.on`. */
  interface HotEvents {
    'vite:beforeUpdate': { type: 'update'; updates: Update[] }
    'vite:afterUpdate': { type: 'update'; updates: Update[] }
    'vite:beforePrune': { type: 'prune'; paths: string[] }
    'vite:invalidate': { path: string; message?: string }
    'vite:beforeFullReload': { type: 'full-reload' }
    'vite:error': { type: 'error'; err: { message: string; stack: string } }
    'vite:ws:connect': { webSocket: WebSocket }
    'vite:ws:disconnect': { webSocket: WebSocket }
  }

  interface HotContext {
    /** An object that every version of the module shares. */
    readonly data: any
    /** Handles the updates of this module. `module` is `undefined` if the new version throws. */
    accept(callback?: (module: ModuleNamespace | undefined) => void): void
    /** Handles the updates of one import. This module does not run again. */
    accept(specifier: string, callback?: (module: ModuleNamespace | undefined) => void): void
    /** Handles the updates of several imports. The element of one that was not updated is `undefined`. */
    accept(specifiers: readonly string[], callback?: (modules: (ModuleNamespace | undefined)[]) => void): void
    /** `callback` runs before this version of the module is replaced or pruned. */
    dispose(callback: (data: any) => void): void
    /** `callback` runs when nothing imports the module any more. */
    prune(callback: (data: any) => void): void
    /** Passes an update that this module has accepted on to its importers. */
    invalidate(message?: string): void
    on<Event extends keyof HotEvents>(event: Event, listener: (payload: HotEvents[Event]) => void): void
    off<Event extends keyof HotEvents>(event: Event, listener: (payload: HotEvents[Event]) => void): void
  }

  interface GlobOptions<Eager extends boolean = false> {
    /** Each value is the module, and not a function that imports it. */
    eager?: Eager
    /** Selects one export in place of the namespace. */
    import?: string
    query?: string | Record<string, string | number | boolean>
    base?: string
    /** Wildcards also match `node_modules` and names that start with a dot. */
    exhaustive?: boolean
    caseSensitive?: boolean
    /** @deprecated Use `query`. */
    as?: string
  }
}

/** Declare this interface again to add the types of your own variables. */
interface ImportMetaEnv {
  [name: string]: any
  BASE_URL: string
  MODE: string
  DEV: boolean
  PROD: boolean
  SSR: boolean
}

interface ImportMeta {
  /** Defined only in a page on the dev server. */
  readonly hot?: RBundle.HotContext
  readonly env: ImportMetaEnv
  glob<Module = unknown>(
    patterns: string | string[],
    options: RBundle.GlobOptions<true> & { eager: true },
  ): Record<string, Module>
  glob<Module = unknown>(
    patterns: string | string[],
    options?: RBundle.GlobOptions,
  ): Record<string, () => Promise<Module>>
}

// Of two patterns that match, TypeScript takes the first, so CSS modules precede other style sheets.
declare module '*.module.css' {
  const classes: Readonly<Record<string, string>>
  export default classes
}
declare module '*.module.scss' {
  const classes: Readonly<Record<string, string>>
  export default classes
}
declare module '*.module.sass' {
  const classes: Readonly<Record<string, string>>
  export default classes
}
declare module '*.css' {}
declare module '*.scss' {}
declare module '*.sass' {}

// Queries
declare module '*?raw' {
  const text: string
  export default text
}
declare module '*?inline' {
  const text: string
  export default text
}
declare module '*?url' {
  const url: string
  export default url
}
declare module '*?no-inline' {
  const url: string
  export default url
}
declare module '*?url&inline' {
  const url: string
  export default url
}
declare module '*?url&no-inline' {
  const url: string
  export default url
}
declare module '*?worker&url' {
  const url: string
  export default url
}
declare module '*?sharedworker&url' {
  const url: string
  export default url
}
declare module '*?worker' {
  const WorkerConstructor: new (options?: { name?: string }) => Worker
  export default WorkerConstructor
}
declare module '*?sharedworker' {
  const WorkerConstructor: new (options?: { name?: string }) => SharedWorker
  export default WorkerConstructor
}
declare module '*.wasm?init' {
  export default function createInstance(imports?: WebAssembly.Imports): Promise<WebAssembly.Instance>
}

// Assets
declare module '*.apng' {
  const url: string
  export default url
}
declare module '*.avif' {
  const url: string
  export default url
}
declare module '*.bmp' {
  const url: string
  export default url
}
declare module '*.cur' {
  const url: string
  export default url
}
declare module '*.gif' {
  const url: string
  export default url
}
declare module '*.ico' {
  const url: string
  export default url
}
declare module '*.jfif' {
  const url: string
  export default url
}
declare module '*.jpeg' {
  const url: string
  export default url
}
declare module '*.jpg' {
  const url: string
  export default url
}
declare module '*.jxl' {
  const url: string
  export default url
}
declare module '*.png' {
  const url: string
  export default url
}
declare module '*.svg' {
  const url: string
  export default url
}
declare module '*.webp' {
  const url: string
  export default url
}
declare module '*.eot' {
  const url: string
  export default url
}
declare module '*.otf' {
  const url: string
  export default url
}
declare module '*.ttf' {
  const url: string
  export default url
}
declare module '*.woff' {
  const url: string
  export default url
}
declare module '*.woff2' {
  const url: string
  export default url
}
declare module '*.aac' {
  const url: string
  export default url
}
declare module '*.flac' {
  const url: string
  export default url
}
declare module '*.m4a' {
  const url: string
  export default url
}
declare module '*.mov' {
  const url: string
  export default url
}
declare module '*.mp3' {
  const url: string
  export default url
}
declare module '*.mp4' {
  const url: string
  export default url
}
declare module '*.ogg' {
  const url: string
  export default url
}
declare module '*.ogv' {
  const url: string
  export default url
}
declare module '*.opus' {
  const url: string
  export default url
}
declare module '*.vtt' {
  const url: string
  export default url
}
declare module '*.wav' {
  const url: string
  export default url
}
declare module '*.webm' {
  const url: string
  export default url
}
declare module '*.pdf' {
  const url: string
  export default url
}
declare module '*.webmanifest' {
  const url: string
  export default url
}
