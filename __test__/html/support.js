// Builds apps in memory.
'use strict'

const path = require('node:path')
const { createProject } = require('../support')

/** Builds `files`, whose first is the page. `outputs` maps each path below `outdir` to its output file. */
async function buildApp(files, options) {
  const project = createProject(files)
  const result = await project.build({ write: false, ...options })
  const getName = file => path.relative(project.resolvePath('dist'), file.path).replaceAll(path.sep, '/')
  const outputs = new Map(result.outputFiles.map(file => [getName(file), file]))
  return { ...result, outputs, html: removeHashes(outputs.get('index.html')?.text ?? '') }
}

const removeHashes = text => text.replace(/-[A-Z2-7]{8}\b/g, '-HASH')

/** Returns `file:line:column: text`. */
const formatMessage = ({ location, text }) =>
  location ? `${location.file}:${location.line}:${location.column}: ${text}` : text

module.exports = { buildApp, formatMessage, removeHashes }
