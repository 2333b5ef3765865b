// The part of the DOM that the runtime uses for style sheets.

const nodes = []

class Node {
  textContent = ''
  setAttribute() {}
  get isConnected() {
    return nodes.includes(this)
  }
  get nextSibling() {
    return this.isConnected ? nodes[nodes.indexOf(this) + 1] : undefined
  }
  remove() {
    if (this.isConnected) nodes.splice(nodes.indexOf(this), 1)
  }
  before(node) {
    node.remove()
    nodes.splice(nodes.indexOf(this), 0, node)
  }
}

globalThis.document = {
  head: { appendChild: node => (nodes.push(node), node) },
  createElement: () => new Node(),
  createComment: () => new Node(),
}

/** Returns the class selectors of all style sheets, in document order. */
globalThis.listSelectors = () => nodes.flatMap(node => node.textContent.match(/(?<=^\.)\w+/gm) ?? [])
