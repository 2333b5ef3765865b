// The child-process side of pool.js.
'use strict'

// One line describing any thrown value.
function describeError(error) {
  const formatValue = value => JSON.stringify(value).slice(0, 90)
  try {
    if (error?.generatedMessage && typeof error.actual === 'string' && typeof error.expected === 'string') {
      let offset = 0
      while (offset < error.actual.length && error.actual[offset] === error.expected[offset]) offset++
      const from = Math.max(0, offset - 20)
      return `at offset ${offset}, expected ${formatValue(error.expected.slice(from))}, got ${formatValue(error.actual.slice(from))}`
    }
    // A first line that ends in a colon only introduces the next one.
    const lines = String(error?.message || error)
      .trim()
      .split(/\s*\n\s*/)
    return (lines[0].endsWith(':') ? lines.slice(0, 4).join(' ') : lines[0]).slice(0, 240)
  } catch {
    return 'threw a value that cannot be printed'
  }
}

// Responds to each task with `handle(task)`; a throw becomes a failure.
function serveTasks(handle) {
  process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'))
  process.on('uncaughtException', error => {
    process.stderr.write(`uncaught: ${describeError(error)}\n`)
    process.exit(1)
  })
  process.on('message', async ({ task }) => {
    try {
      process.send(await handle(task))
    } catch (error) {
      process.send({ status: 'fail', reason: describeError(error) })
    }
  })
}

module.exports = { config: JSON.parse(process.argv[2]), describeError, serveTasks }
