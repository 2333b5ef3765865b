// Runs tasks in child processes, one at a time in each, so a crash or hang costs one task.
'use strict'
const { fork } = require('node:child_process')

const liveWorkers = new Set()
process.on('exit', () => liveWorkers.forEach(worker => worker.stop()))
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130))

class Worker {
  constructor(script, config) {
    // Detached: the worker leads a process group, so stopping it also stops what it spawned.
    this.child = fork(script, [JSON.stringify(config)], { detached: true, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] })
    this.isUsed = false
    this.stderr = ''
    this.child.stderr.on('data', chunk => {
      this.stderr = (this.stderr + chunk).slice(0, 4000)
    })
    this.child.on('message', result => this.resolveTask(result))
    this.child.on('error', error => this.failTask(`crashed: ${error.message}`, true))
    this.child.on('exit', () => this.stop())
    this.child.on('close', (code, signal) => {
      const detail = this.stderr.trim().split('\n')[0]
      this.failTask(`crashed (${signal || `exit code ${code}`})${detail && `: ${detail}`}`, true)
    })
    liveWorkers.add(this)
  }

  get isAlive() {
    return liveWorkers.has(this)
  }

  run(task, seconds) {
    this.stderr = ''
    return new Promise(resolve => {
      const timer = setTimeout(() => this.failTask(`timed out after ${seconds} s`, false), seconds * 1000)
      this.resolveTask = result => {
        clearTimeout(timer)
        resolve(result)
      }
      this.child.send({ task }, () => {}) // A failed send is reported by "close".
    })
  }

  failTask(reason, crashed) {
    this.stop()
    this.resolveTask({ status: 'fail', reason, crashed })
  }

  stop() {
    if (!liveWorkers.delete(this)) return
    try {
      process.kill(-this.child.pid, 'SIGKILL')
    } catch {
      // The process group has already exited.
    }
  }
}

// Resolves to one result per task. With `recycle`, a worker is replaced after any failure.
async function runTasks(script, config, tasks, { jobs, timeout, recycle = false, onResult = () => {} }) {
  const results = []
  let next = 0

  async function runWorkerLoop() {
    let worker
    async function runTask(task) {
      if (!worker?.isAlive) worker = new Worker(script, config)
      const wasUsed = worker.isUsed
      worker.isUsed = true
      const { crashed, ...result } = await worker.run(task, timeout)
      if (recycle && result.status === 'fail') worker.stop()
      // An earlier task may have caused the crash, so only a fresh worker's crash counts.
      return crashed && wasUsed ? runTask(task) : result
    }
    while (next < tasks.length) {
      const index = next++
      results[index] = await runTask(tasks[index])
      onResult(results[index], index)
    }
    worker?.stop()
  }

  await Promise.all(Array.from({ length: jobs }, runWorkerLoop))
  return results
}

module.exports = { runTasks }
