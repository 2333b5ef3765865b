// Writes src/css/lower/compat.rs from @mdn/browser-compat-data. Run it after updating that package.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
/** @type {any} */
const mdn = require('@mdn/browser-compat-data')

/** MDN's names, in the order of `BROWSERS` in src/css/lower/targets.rs. */
const BROWSERS = ['chrome', 'edge', 'firefox', 'ie', 'safari_ios', 'opera', 'safari']

/** Each `Feature`, with the entries under MDN's `css` that a browser must all support. */
const FEATURES = {
  Clamp: ['types.clamp'],
  ColorFunctions: ['color', 'lab', 'lch', 'oklab', 'oklch'].map(name => `types.color.${name}`),
  ColorMix: ['types.color.color-mix'],
  DirSelector: ['selectors.dir'],
  GradientDoublePosition: ['types.gradient.linear-gradient.doubleposition'],
  GradientInterpolation: ['types.gradient.linear-gradient.interpolation_color_space'],
  GradientMidpoints: ['types.gradient.linear-gradient.interpolation_hints'],
  HexAlpha: ['types.color.rgb_hexadecimal_notation.alpha_hexadecimal_notation'],
  Hwb: ['types.color.hwb'],
  Inset: ['properties.inset'],
  IsSelector: ['selectors.is'],
  LangList: ['selectors.lang.argument_list'],
  LightDark: ['types.color.light-dark'],
  MediaRange: ['at-rules.media.range_syntax'],
  MediaResolution: ['at-rules.media.resolution'],
  ModernRgbHsl: ['types.color.rgb.space_separated_parameters', 'types.color.hsl.space_separated_parameters'],
  Nesting: ['selectors.nesting'],
  NotList: ['selectors.not.selector_list'],
  OverflowPair: ['properties.overflow.multiple_keywords'],
  RebeccaPurple: ['types.color.named-color.rebeccapurple'],
  RelativeColors: ['types.color.rgb.relative_syntax'],
}

/** The logical properties and `place-*`, which are split into longhands or reported. */
const CHECKED_PROPERTY =
  /^(margin|padding|inset|border)-(inline|block)|^border-(start|end)-|(inline|block)-size$|^place-/

/** Properties whose prefixed form has other values or another meaning, or that have no standard form. */
const UNPREFIXABLE_PROPERTY =
  /^(box-(?!shadow|sizing|decoration)|ime-mode|line-clamp|mask-composite|user-modify|writing-mode|scroll-snap|ruby-position|text-decoration-skip)/

/** The properties and values whose `alternative_name` is an exact synonym. */
const SYNONYM = /^(border-.*-radius|(margin|padding|border)-(inline|block)-|mask-border|print-color-adjust)|\.stretch$/

/** The values that have a prefixed synonym. */
const PREFIXED_VALUE =
  /^(cursor|position|unicode-bidi)\.|^display\.(inline-)?flex$|(width|height|size|basis)\.((min|max|fit)-content|stretch)$/

const PSEUDOS = [
  ':any-link',
  ':autofill',
  ':fullscreen',
  ':read-only',
  ':read-write',
  '::backdrop',
  '::file-selector-button',
  '::placeholder',
  '::selection',
]

const NEVER = Infinity

/** `15.4` as 1504. @param {string} version */
function encodeVersion(version) {
  const [major, minor = 0] = version.replace('≤', '').split('.').map(Number)
  return major * 100 + minor
}

/** @param {string} entry @param {string} browser @returns {any[]} */
function listStatements(entry, browser) {
  const { support } = entry.split('.').reduce((node, key) => node[key], mdn.css).__compat
  return [support[browser] ?? []].flat().filter(statement => /\d/.test(statement.version_added) && !statement.flags)
}

/** The first version with the standard syntax. A partial implementation counts if there is no full one. */
function getFirstVersion(/** @type {string} */ entry, /** @type {string} */ browser) {
  const standard = listStatements(entry, browser).filter(
    it => !it.prefix && !it.alternative_name && !it.version_removed,
  )
  const statement = standard.find(it => !it.partial_implementation) ?? standard[0]
  return statement ? encodeVersion(statement.version_added) : NEVER
}

/** @param {number[]} versions */
const formatVersions = versions => `[${versions.map(version => (version === NEVER ? 'NEVER' : version)).join(', ')}]`

/**
 * A row for each synonym of `entry`, with the version of each browser from which it is no longer needed.
 * @param {string} entry @param {string} key @param {(statement: any, browser: string) => string | undefined} getSynonym
 */
function formatSynonyms(entry, key, getSynonym) {
  /** @type {Map<string, number[]>} */
  const synonyms = new Map()
  for (const [index, browser] of BROWSERS.entries()) {
    for (const statement of listStatements(entry, browser)) {
      const synonym = statement.prefix === '-khtml-' ? undefined : getSynonym(statement, browser)
      const removed = statement.version_removed ? encodeVersion(statement.version_removed) : NEVER
      const end = Math.min(getFirstVersion(entry, browser), removed)
      if (synonym && encodeVersion(statement.version_added) < end) {
        const versions = synonyms.getOrInsert(
          synonym,
          BROWSERS.map(() => 0),
        )
        versions[index] = Math.max(versions[index], end)
      }
    }
  }
  return [...synonyms].map(([synonym, versions]) => `("${key}", "${synonym}", ${formatVersions(versions)})`)
}

/** @param {string} name @param {boolean} acceptsAlternativeName @returns {(statement: any) => string | undefined} */
const createSynonymGetter = (name, acceptsAlternativeName) => statement =>
  statement.prefix ? statement.prefix + name : acceptsAlternativeName ? statement.alternative_name : undefined

const properties = Object.keys(mdn.css.properties).filter(name => !name.startsWith('-'))
const values = properties.flatMap(name =>
  Object.keys(mdn.css.properties[name])
    .filter(key => key !== '__compat')
    .map(value => `${name}.${value}`),
)

const synonyms = [
  ...properties
    .filter(name => !UNPREFIXABLE_PROPERTY.test(name))
    .flatMap(name => formatSynonyms(`properties.${name}`, name, createSynonymGetter(name, SYNONYM.test(name)))),
  ...formatSynonyms('properties.column-gap.multicol_context', 'column-gap', createSynonymGetter('column-gap', false)),
  ...formatSynonyms(
    'properties.text-decoration.includes_color-and-style',
    'text-decoration',
    createSynonymGetter('text-decoration', false),
  ),
  // MDN records this prefix only in notes.
  `("background-clip", "-webkit-background-clip", ${formatVersions([12000, 12000, 0, 0, 1400, 10600, 1400])})`,
  ...values
    .filter(value => PREFIXED_VALUE.test(value))
    .flatMap(value =>
      formatSynonyms(
        `properties.${value}`,
        value.replace('.', ':'),
        createSynonymGetter(value.split('.')[1], SYNONYM.test(value)),
      ),
    ),
  ...['calc', 'image.element', 'image.image-set'].flatMap(entry => {
    const name = `${entry.split('.').at(-1)}(`
    return formatSynonyms(`types.${entry}`, name, createSynonymGetter(name, false))
  }),
  ...PSEUDOS.flatMap(pseudo => {
    const name = pseudo.replace(/^:+/, '')
    return formatSynonyms(`selectors.${name}`, `:${name}`, ({ prefix, alternative_name }, browser) => {
      // Internet Explorer's placeholder is a pseudo-class.
      const colons = browser === 'ie' && name === 'placeholder' ? ':' : pseudo.slice(0, -name.length)
      return prefix ? colons + prefix + name : alternative_name
    })
  }),
  ...formatSynonyms(
    'at-rules.keyframes',
    '@keyframes',
    statement => statement.prefix && `@${statement.prefix}keyframes`,
  ),
]

/** @param {string[]} entries */
const formatSupport = entries =>
  formatVersions(BROWSERS.map(browser => Math.max(...entries.map(entry => getFirstVersion(entry, browser)))))

/** @param {string} declaration @param {string[]} rows */
const formatTable = (declaration, rows) =>
  `#[rustfmt::skip]\npub(super) const ${declaration} = &[\n${rows.map(row => `    ${row},\n`).join('')}];\n`

fs.writeFileSync(
  path.join(__dirname, '../src/css/lower/compat.rs'),
  `//! Which browsers have which CSS features. Written by \`scripts/generate-css-compat.js\` from
//! @mdn/browser-compat-data ${mdn.__meta.version} (CC0); do not edit.

use super::targets::{Feature, NEVER, Versions};

/// The first versions that have each feature.
${formatTable(
  'FEATURES: &[(Feature, Versions)]',
  Object.entries(FEATURES).map(([feature, entries]) => `(Feature::${feature}, ${formatSupport(entries)})`),
)}
/// The first versions that have each property.
${formatTable(
  'PROPERTIES: &[(&str, Versions)]',
  properties
    .filter(name => CHECKED_PROPERTY.test(name) && !name.startsWith('contain-'))
    .map(name => `("${name}", ${formatSupport([`properties.${name}`])})`),
)}
/// A \`property\`, \`property:value\`, \`function(\`, \`:pseudo\` or \`@rule\`, its synonym, and the first versions that do
/// not need the synonym.
${formatTable('SYNONYMS: &[(&str, &str, Versions)]', synonyms)}`,
)
