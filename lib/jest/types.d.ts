// The types of `rbundle/jest`.

import type { Loader, TransformOptions } from '../../index.js'

/** The second item of `['rbundle/jest', options]`. */
export interface TransformerOptions extends Omit<
  TransformOptions,
  'format' | 'jest' | 'loader' | 'sourcefile' | 'sourcemap' | 'tsconfigRaw'
> {
  /** Follow ts-jest in the cases where it conflicts with babel-jest. */
  compatibility?: 'ts-jest'
  /** One tsconfig for every file, relative to Jest's `rootDir`. Default: each file's nearest. */
  tsconfig?: string
  /** By extension, with its dot. */
  loader?: Record<string, Loader>
}

/** What the transformer reads of the options that Jest passes with each file. */
export interface JestOptions {
  cacheFS?: Map<string, string>
  config: { rootDir: string }
  configString: string
  instrument: boolean
  supportsDynamicImport: boolean
  supportsStaticESM: boolean
}

export interface Transformer {
  canInstrument: true
  getCacheKey(source: string, file: string, options: JestOptions): string
  process(source: string, file: string, options: JestOptions): { code: string; map: any }
}

export function createTransformer(options?: TransformerOptions): Transformer
