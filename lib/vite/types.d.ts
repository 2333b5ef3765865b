// The types of `rbundle/vite`.

import type { BundleOptions, PrebundleOptions } from '../prebundle/types.js'

/**
 * A plugin that pre-bundles dependencies for Vite's dev server, as `optimizeDeps` and `resolve` say.
 * `options` go to `prebundle`.
 */
declare function rbundle(options?: BundleOptions & Pick<PrebundleOptions, 'pluginCacheKey'>): { name: string }

export = rbundle
