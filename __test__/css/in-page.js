// Functions that run in Chromium. Each is serialized, so it has no closure.
/* global CSSKeyframeRule, CSSStyleRule, document, getComputedStyle */
'use strict'

/**
 * Adds a hidden element for each selector in `css`, with the ancestors and siblings that the selector requires.
 * Returns the fraction of selectors that their element matches.
 */
function createElementsForSelectors(css) {
  const style = document.head.appendChild(document.createElement('style'))
  style.textContent = css
  const container = document.body.appendChild(document.createElement('div'))
  container.style.setProperty('display', 'none', 'important')

  // Escapes, functions and attribute selectors are single tokens.
  const tokenize = selector =>
    selector.match(
      /\[[^\]]*\]|::?[\w-]+(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?|[.#]?(?:\\[\da-f]+ ?|\\.|[\w-])+|\s*[>+~,]\s*|\s+|./gi,
    )
  const unescape = name =>
    name.replace(/\\([\da-f]+) ?|\\(.)/gi, (_, hex, character) => character ?? String.fromCodePoint(parseInt(hex, 16)))
  const splitList = list =>
    tokenize(list)
      .map(token => (token.trim() === ',' ? '\0' : token))
      .join('')
      .split('\0')

  function createSubject(selector) {
    let element = container.appendChild(document.createElement('div')).appendChild(document.createElement('div'))
    const pending = tokenize(selector)
    for (let token; (token = pending.shift());) {
      const argument = /^:(?:is|where)\((.*)\)$/.exec(token)?.[1]
      const attribute = /^\[([\w-]+)(?:.?="(.*)")?/.exec(token)
      if (argument) pending.unshift(...tokenize(splitList(argument)[0]))
      else if (attribute) element.setAttribute(attribute[1], attribute[2] ?? '')
      else if (token[0] === '.') element.classList.add(unescape(token.slice(1)))
      else if (token[0] === '#') element.id = unescape(token.slice(1))
      else if (/^\s*[+~]/.test(token)) element = element.parentNode.appendChild(document.createElement('div'))
      else if (/^[\s>]/.test(token)) element = element.appendChild(document.createElement('div'))
      else if (/^[a-z]/.test(token)) element.replaceWith((element = document.createElement(token)))
    }
    return element
  }

  const selectors = new Set()
  function collectSelectors(rules, parent) {
    for (const rule of rules) {
      if (rule instanceof CSSKeyframeRule) continue
      const list =
        rule instanceof CSSStyleRule ? rule.selectorText.replace(/(?<!\\)&/g, () => `:is(${parent})`) : undefined
      for (const selector of list ? splitList(list) : []) selectors.add(selector)
      collectSelectors(rule.cssRules ?? [], list ?? parent)
    }
  }
  collectSelectors(style.sheet.cssRules)
  style.remove()
  const matched = [...selectors].filter(selector => {
    const subject = createSubject(selector)
    const pseudoElement = /::(before|after|placeholder|marker|file-selector-button)$/.exec(selector)?.[0] ?? ''
    subject.dataset.selector = selector
    subject.dataset.pseudoElement = pseudoElement
    return subject.matches(selector.replace(/::[\w-]+$/, ':where(*)'))
  })
  return matched.length / selectors.size
}

/**
 * Applies `source` and then each of `outputs`, and lists the computed values that differ from those for `source`.
 * It reads each property that any of the sheets sets, on each element that matches `query` and in each keyframe.
 */
function listStyleDifferences({ source, outputs, query }) {
  const style = document.head.appendChild(document.createElement('style'))
  const probe = document.head.appendChild(document.createElement('meta'))
  const listRules = rules => [...rules].flatMap(rule => [rule, ...listRules(rule.cssRules ?? [])])
  const applySheet = css => ((style.textContent = css), listRules(style.sheet.cssRules))
  const allProperties = new Set(
    [source, ...outputs].flatMap(css => applySheet(css).flatMap(rule => [...(rule.style ?? [])])),
  )
  const elements = [...document.querySelectorAll(query)]
  const [customProperties, properties] = [true, false].map(isCustom =>
    [...allProperties].filter(name => name.startsWith('--') === isCustom),
  )
  // The standard properties show the effect of custom ones, so those are read on a sample of the elements.
  const sampleInterval = Math.ceil((elements.length * customProperties.length) / 50_000)

  function visitValues(css, visit) {
    const rules = applySheet(css)
    for (const [index, element] of elements.entries()) {
      const { selector, pseudoElement } = element.dataset
      const computed = getComputedStyle(element, pseudoElement)
      const label = selector ?? `${element.localName}.${element.className}`
      for (const name of properties) visit(label, name, computed.getPropertyValue(name))
      for (const name of index % sampleInterval ? [] : customProperties)
        visit(label, name, computed.getPropertyValue(name))
    }
    const keyframes = new Map(rules.filter(rule => rule.findRule).map(rule => [rule.name, rule]))
    for (const [name, rule] of keyframes) {
      for (const keyframe of rule.cssRules) {
        probe.style.cssText = `${keyframe.style.cssText}; display: block; width: 100px; height: 100px`
        const computed = getComputedStyle(probe)
        const label = `@keyframes ${name} ${keyframe.keyText}`
        visit(label, 'offset', keyframe.keyText)
        for (const property of properties) visit(label, property, computed.getPropertyValue(property))
      }
    }
    probe.style.cssText = ''
  }

  // A custom property computes to its text, in which spacing and the notation of numbers and colours may differ.
  const normalizeTokens = text =>
    text
      .replace(
        /#[\da-f]{3,8}\b|(?:rgb|hsl|hwb)a?\([^()]*\)/gi,
        color => ((probe.style.color = color), probe.style.color),
      )
      .replace(/(?<![\w#.])(\d*\.)?\d+/g, Number)
      .replace(/\/\*.*?\*\//gs, '')
      .replace(/\s+/g, ' ')
      .replace(/ ?([,()/*]) ?/g, '$1')
      .trim()

  const expectedValues = []
  const differences = []
  visitValues(source, (_label, _name, value) => expectedValues.push(value))
  for (const [outputIndex, output] of outputs.entries()) {
    let index = 0
    visitValues(output, (label, name, value) => {
      const expected = expectedValues[index++]
      if (value === expected || differences.length >= 10) return
      if (name.startsWith('--') && normalizeTokens(value) === normalizeTokens(expected)) return
      differences.push(`output ${outputIndex}: ${label} { ${name} } is "${value}", expected "${expected}"`)
    })
    if (index !== expectedValues.length) differences.push(`output ${outputIndex}: the number of keyframes differs`)
  }
  style.remove()
  probe.remove()
  return differences
}

module.exports = { createElementsForSelectors, listStyleDifferences }
