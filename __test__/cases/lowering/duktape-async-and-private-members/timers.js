// Duktape has no event loop.
const global = Function('return this')()
global.timers = []
global.setTimeout = task => global.timers.push(task)
