// The only file that reads the private state of jest-runtime, whose layout depends on its version.
'use strict'

/**
 * @typedef {object} MockSettings
 * @property {boolean} shouldAutomock
 * @property {Map<string, boolean>} explicitMocks By module id: true after `jest.mock`, false after `jest.unmock`.
 */
/**
 * @typedef {object} RuntimeInternals
 * @property {{ conditions: string[] }} resolveOptions
 * @property {() => Map<string, any>} getRegistry The active module registry, by file.
 * @property {() => Map<string, any>} getInternalRegistry The registry of Jest's own modules.
 * @property {(file: string) => object} getJestObject The `jest` variable of a module.
 * @property {() => MockSettings} getMockSettings
 * @property {(settings: MockSettings) => void} setMockSettings
 */

/**
 * @param {any} owner
 * @param {string} automockKey
 * @param {string} mocksKey
 * @returns {Pick<RuntimeInternals, 'getMockSettings' | 'setMockSettings'> | undefined}
 */
function createMockAccessors(owner, automockKey, mocksKey) {
  if (typeof owner?.[automockKey] !== 'boolean' || !(owner[mocksKey] instanceof Map)) return undefined
  return {
    getMockSettings: () => ({ shouldAutomock: owner[automockKey], explicitMocks: owner[mocksKey] }),
    setMockSettings({ shouldAutomock, explicitMocks }) {
      owner[automockKey] = shouldAutomock
      owner[mocksKey] = explicitMocks
    },
  }
}

/**
 * Returns `undefined` for an unknown layout. Jest then loads every module itself, which is only slower.
 * @param {any} runtime
 * @returns {RuntimeInternals | undefined}
 */
function findInternals(runtime) {
  const currentAccessors = createMockAccessors(runtime.mockState, 'shouldAutoMock', 'explicitCjsMock')
  if (
    currentAccessors &&
    runtime.jestGlobals?.jestObjectFor &&
    runtime.registries?.getInternalCjsRegistry &&
    runtime._resolution?.cjsConditions
  ) {
    return {
      ...currentAccessors,
      resolveOptions: runtime._resolution.cjsResolveOptions ?? { conditions: runtime._resolution.cjsConditions },
      getRegistry: () => runtime.registries.getActiveCjsRegistry(),
      getInternalRegistry: () => runtime.registries.getInternalCjsRegistry(),
      getJestObject: file => runtime.jestGlobals.jestObjectFor(file),
    }
  }
  // Jest 29 and the first releases of Jest 30.
  const legacyAccessors = createMockAccessors(runtime, '_shouldAutoMock', '_explicitShouldMock')
  if (legacyAccessors && runtime._moduleRegistry instanceof Map && runtime.cjsConditions) {
    return {
      ...legacyAccessors,
      resolveOptions: { conditions: runtime.cjsConditions },
      getRegistry: () => runtime._isolatedModuleRegistry ?? runtime._moduleRegistry,
      getInternalRegistry: () => runtime._internalModuleRegistry,
      getJestObject: file =>
        runtime.jestObjectCaches.getOrInsertComputed(file, () => runtime._createJestObjectFor(file)),
    }
  }
  return undefined
}

module.exports = { findInternals }
