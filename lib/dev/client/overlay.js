// Shows build errors over the page. They quote source code, so they are only ever inserted as text.

const STYLES = `
  dialog {
    all: initial; position: fixed; inset: 0; box-sizing: border-box; padding: 2em; overflow: auto;
    background: #181818f2; color: #eee; font: 14px/1.5 ui-monospace, Menlo, Consolas, monospace;
  }
  pre { margin: 0 0 1em; padding: 1em; overflow-x: auto; border-left: 4px solid #f55; background: #000; font: inherit }
  pre::first-line { color: #f88; font-weight: bold }
  p { color: #aaa }
`

/** @type {HTMLElement | undefined} */
let overlay

/** @type {<Name extends keyof HTMLElementTagNameMap>(name: Name, text: string) => HTMLElementTagNameMap[Name]} */
const createTextElement = (name, text) => Object.assign(document.createElement(name), { textContent: text })

export function hideOverlay() {
  overlay?.remove()
  overlay = undefined
}

/** @param {string[]} errors */
export function showOverlay(errors) {
  hideOverlay()
  // A modal dialog is in the top layer, above any element of the page.
  const dialog = document.createElement('dialog')
  dialog.ariaLabel = 'Build errors'
  dialog.onclose = hideOverlay
  dialog.append(...errors.map(error => createTextElement('pre', error.trimEnd())))
  dialog.append(createTextElement('p', 'This closes when the build succeeds. Press Escape to dismiss it.'))
  // Unlike a `<style>` element, a constructed style sheet is not subject to a Content Security Policy.
  const styleSheet = new CSSStyleSheet()
  styleSheet.replaceSync(STYLES)
  overlay = document.createElement('rbundle-error-overlay')
  const shadowRoot = overlay.attachShadow({ mode: 'open' })
  shadowRoot.adoptedStyleSheets = [styleSheet]
  shadowRoot.append(dialog)
  document.documentElement.append(overlay)
  dialog.showModal()
}
