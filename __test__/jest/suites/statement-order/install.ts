Object.assign(globalThis, { installed: () => 'installed' })
