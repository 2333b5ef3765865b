import './dependency.mjs'
const { main } = import.meta
console.log(main, import.meta?.main, import.meta['main'], import.meta === import.meta)
