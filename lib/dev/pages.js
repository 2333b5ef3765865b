// Bundles the browser's client, and inserts it in pages.
'use strict'

const path = require('node:path')

/** @import { PluginBuild } from '../../index.js' */

const CLIENT_PATH = '/@rbundle/client.js'
const CHANNEL_PATH = '/@rbundle/updates'

/** A script before the doctype would select quirks mode. */
const DOCTYPE_PATTERN = /^(?:\s|<!--(?:(?!-->).)*-->)*<!doctype[^>]*>/is

/** @param {PluginBuild['esbuild']} api */
async function bundleClient(api) {
  const { outputFiles } = await api.build({
    absWorkingDir: __dirname,
    entryPoints: [path.join(__dirname, 'client', 'index.js')],
    outfile: 'client.js',
    bundle: true,
    define: { 'process.env.NODE_ENV': '"development"' },
    logLevel: 'silent',
    tsconfigRaw: {},
    write: false,
  })
  return outputFiles[0]
}

/**
 * Inserts the client directly after the doctype. The parser moves it into `<head>`, where it runs before any script
 * of the page.
 * @param {string} html
 * @param {{ buildId: string, version: number }} state What `html` was rendered from.
 */
function insertClient(html, { buildId, version }) {
  const offset = DOCTYPE_PATTERN.exec(html)?.[0].length ?? Number(html.startsWith('\uFEFF'))
  const attributes = `data-channel="${CHANNEL_PATH}" data-build-id="${buildId}" data-version="${version}"`
  return `${html.slice(0, offset)}<script src="${CLIENT_PATH}" ${attributes}></script>${html.slice(offset)}`
}

/** Stands in for a page while the build has errors. Its client shows them, and reloads after a successful build. */
const ERROR_PAGE = insertClient('<!doctype html><title>Build failed</title>\n', { buildId: '', version: 0 })

module.exports = { CHANNEL_PATH, CLIENT_PATH, ERROR_PAGE, bundleClient, insertClient }
