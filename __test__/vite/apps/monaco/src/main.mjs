/* global document, window */
import * as monaco from 'monaco-editor'

const container = document.getElementById('app')
container.style.height = '200px'

// Diagnostics come from the JSON worker, and links from the editor worker.
monaco.editor.create(container, { language: 'json', value: '{ "url": "http://127.0.0.1/", }' })
const timer = setInterval(() => {
  const messages = monaco.editor.getModelMarkers({}).map(marker => marker.message)
  if (!messages.length || !container.querySelector('.detected-link')) return
  clearInterval(timer)
  window.result = messages
}, 50)
