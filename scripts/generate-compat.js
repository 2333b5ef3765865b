// Writes src/options/target/compat.rs. An engine has a feature if both @mdn/browser-compat-data and esbuild say so: esbuild
// accounts for engine bugs that MDN does not record. Run this after updating either package.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
/** @type {any} */
const mdn = require('@mdn/browser-compat-data')
const { createProbe, esbuildVersion } = require('./probe-esbuild')

/** Our name for each engine, with MDN's. `Es` is the language; the others that MDN does not track count as ES5. */
const ENGINES = {
  Es: undefined,
  Chrome: 'chrome',
  Deno: 'deno',
  Edge: 'edge',
  Firefox: 'firefox',
  Hermes: undefined,
  Ie: 'ie',
  Ios: 'safari_ios',
  Node: 'nodejs',
  Opera: 'opera',
  Rhino: undefined,
  Safari: 'safari',
}

/**
 * Each feature with the edition that has it (0 if none does yet), and the entries under MDN's `javascript`
 * that an engine must all support.
 * @type {Record<string, [number, ...string[]]>}
 */
const FEATURES = {
  ArbitraryModuleNamespaceNames: [2022, 'statements.import.arbitrary_module_namespace_identifier_names'],
  ArraySpread: [2015, 'operators.spread.spread_in_arrays', 'operators.spread.spread_in_function_calls'],
  Arrow: [2015, 'functions.arrow_functions'],
  AsyncAwait: [2017, 'statements.async_function', 'functions.method_definitions.async_methods'],
  AsyncGenerator: [2018, 'statements.async_generator_function', 'functions.method_definitions.async_generator_methods'],
  Bigint: [2020, 'builtins.BigInt'],
  Class: [2015, 'classes', 'operators.class', 'operators.super'],
  ClassField: [2022, 'classes.public_class_fields'],
  ClassPrivateAccessor: [2022, 'classes.private_class_methods'],
  ClassPrivateBrandCheck: [2022, 'classes.private_class_fields_in'],
  ClassPrivateField: [2022, 'classes.private_class_fields'],
  ClassPrivateMethod: [2022, 'classes.private_class_methods'],
  ClassPrivateStaticAccessor: [2022, 'classes.private_class_methods'],
  ClassPrivateStaticField: [2022, 'classes.private_class_fields', 'classes.static.class_fields'],
  ClassPrivateStaticMethod: [2022, 'classes.private_class_methods'],
  ClassStaticBlocks: [2022, 'classes.static.initialization_blocks'],
  ClassStaticField: [2022, 'classes.static.class_fields'],
  ConstAndLet: [2015, 'statements.const', 'statements.let'],
  Decorators: [0],
  DefaultArgument: [2015, 'functions.default_parameters.parameters_without_defaults_after_default_parameters'],
  Destructuring: [
    2015,
    'operators.destructuring.computed_property_names',
    'operators.destructuring.rest_in_arrays',
    'functions.default_parameters.destructured_parameter_with_default_value_assignment',
  ],
  // Part of ES2020, but esbuild keeps `import()` for every edition that has modules, and projects rely on that.
  DynamicImport: [2015, 'operators.import'],
  ExponentOperator: [2016, 'operators.exponentiation', 'operators.exponentiation_assignment'],
  ExportStarAs: [2020, 'statements.export.namespace'],
  ForAwait: [2018, 'statements.for_await_of'],
  ForOf: [2015, 'statements.for_of.closing_iterators'],
  FromBase64: [2026, 'builtins.Uint8Array.fromBase64'],
  FunctionNameConfigurable: [2015, 'builtins.Function.name.configurable_true'],
  FunctionOrClassPropertyAccess: [5, 'operators.property_accessors'],
  Generator: [2015, 'statements.generator_function', 'builtins.Generator.return', 'operators.yield_star'],
  Hashbang: [2023, 'grammar.hashbang_comments'],
  ImportAssertions: [0, 'statements.import.import_assertions'],
  ImportAttributes: [2025, 'statements.import.import_attributes'],
  ImportDefer: [0, 'statements.import.defer'],
  ImportMeta: [2020, 'operators.import_meta'],
  ImportSource: [0, 'statements.import.import_source'],
  LogicalAssignment: [2021, 'operators.logical_or_assignment', 'operators.nullish_coalescing_assignment'],
  NestedRestBinding: [2016, 'functions.rest_parameters.destructuring', 'operators.destructuring.rest_in_arrays'],
  NewTarget: [2015, 'operators.new_target'],
  NullishCoalescing: [2020, 'operators.nullish_coalescing'],
  ObjectAccessors: [5, 'functions.get', 'functions.set'],
  ObjectExtensions: [
    2015,
    'operators.object_initializer.computed_property_names',
    'operators.object_initializer.shorthand_method_names',
    'operators.object_initializer.shorthand_property_names',
    'functions.get.computed_property_names',
  ],
  ObjectRestSpread: [2018, 'operators.spread.spread_in_object_literals', 'operators.destructuring.rest_in_objects'],
  OptionalCatchBinding: [2019, 'statements.try_catch.optional_catch_binding'],
  OptionalChain: [2020, 'operators.optional_chaining'],
  RegexpBufferBoundaries: [0, 'regular_expressions.buffer_boundary_assertion'],
  RegexpDotAllFlag: [2018, 'builtins.RegExp.dotAll'],
  RegexpDuplicateNamedGroups: [2025, 'regular_expressions.named_capturing_group.duplicate_named_capturing_groups'],
  RegexpLookbehindAssertions: [2018, 'regular_expressions.lookbehind_assertion'],
  RegexpMatchIndices: [2022, 'builtins.RegExp.hasIndices'],
  RegexpModifiers: [2025, 'regular_expressions.modifier'],
  RegexpNamedCaptureGroups: [2018, 'regular_expressions.named_capturing_group'],
  RegexpSetNotation: [2024, 'builtins.RegExp.unicodeSets'],
  RegexpStickyAndUnicodeFlags: [2015, 'builtins.RegExp.sticky', 'builtins.RegExp.unicode'],
  RegexpUnicodePropertyEscapes: [2018, 'regular_expressions.unicode_character_class_escape'],
  RestArgument: [2015, 'functions.rest_parameters'],
  TemplateLiteral: [2015, 'grammar.template_literals'],
  TopLevelAwait: [2022, 'operators.await.top_level'],
  TypeofExoticObjectIsObject: [2020, 'operators.typeof'],
  UnicodeEscapes: [2015, 'grammar.unicode_point_escapes'],
  Using: [0, 'statements.using', 'statements.await_using'],
}

/** Every edition that esbuild accepts as a target. */
const ESBUILD_EDITIONS = [5, 2015, 2016, 2017, 2018, 2019, 2020, 2021, 2022, 2023, 2024, 2025]

/**
 * Ranges that replace both sources. Where module syntax is concerned, esbuild's lack of data for an engine is not the
 * cautious choice: the build would fail, or the output would lose an attribute or call a missing `require`.
 * @type {Record<string, Record<string, [since: string, until?: string][]>>}
 */
const CORRECTIONS = {
  ArbitraryModuleNamespaceNames: { Deno: [['1.8']], Edge: [['90']], Opera: [['76']] },
  DynamicImport: { Deno: [['1']], Node: [['12.20', '13'], ['13.2']] },
  // Older JavaScriptCore misparses `x(function () {}.y = z)`, on iOS as in Safari.
  FunctionOrClassPropertyAccess: { Ios: [['16.3']] },
  ImportAttributes: { Es: [['2025']], Node: [['18.20', '19'], ['20.10']] },
  // The first release that imports WebAssembly without a flag.
  ImportSource: { Node: [['24.5']] },
  // MDN counts these as partial for a bug in import cycles, which is no reason to reject the syntax.
  TopLevelAwait: { Ios: [['15']], Safari: [['15']] },
}

/** A version is one number in this base, whose digits are its major, minor and patch numbers. */
const BASE = 100
const UNBOUNDED = 9999 * BASE ** 2

/** @typedef {[since: number, until: number]} Range Half-open. */
/** @typedef {(target: string) => Promise<boolean>} Probe */

/** @param {string} text */
function parseVersion(text) {
  const [major, minor = 0, patch = 0] = text.replace('≤', '').split('.').map(Number)
  return (major * BASE + minor) * BASE + patch
}

/** @param {string} since @param {string} [until] @returns {Range} */
const parseRange = (since, until) => [parseVersion(since), until ? parseVersion(until) : UNBOUNDED]

/** @param {number} version */
const splitVersion = version => [Math.floor(version / BASE ** 2), Math.floor(version / BASE) % BASE, version % BASE]

/**
 * The latest range in which an engine has full support for all `entries`, without a flag.
 * @param {string[]} entries @param {string} mdnEngine @returns {Range[]}
 */
function getMdnRanges(entries, mdnEngine) {
  let [since, until] = [0, UNBOUNDED]
  for (const entry of entries) {
    const { support } = entry.split('.').reduce((node, key) => node[key], mdn.javascript).__compat
    const full = [support[mdnEngine] ?? []]
      .flat()
      .find(
        statement =>
          /\d/.test(statement.version_added) &&
          !statement.flags &&
          !statement.partial_implementation &&
          !statement.alternative_name,
      )
    if (!full) return []
    const range = parseRange(full.version_added, full.version_removed)
    since = Math.max(since, range[0])
    until = Math.min(until, range[1])
  }
  return entries.length ? [[since, until]] : []
}

/**
 * Splits a range of Node's versions at each major version, because features are backported to older release lines.
 * @param {Range} range @returns {Range[]}
 */
function splitByMajor([since, until]) {
  const majors = new Set(Object.keys(mdn.browsers.nodejs.releases).map(version => Number.parseInt(version) * BASE ** 2))
  const starts = [since, ...[...majors].filter(start => since < start && start < until).sort((a, b) => a - b)]
  return starts.map((start, index) => [start, starts[index + 1] ?? until])
}

/**
 * The part of a range in which `isKept` holds, given that its result changes at most once there.
 * @param {Range} range @param {(version: number) => Promise<boolean>} isKept @returns {Promise<Range | undefined>}
 */
async function bisectRange([since, until], isKept) {
  const isKeptAtStart = await isKept(since)
  if (isKeptAtStart === (await isKept(until - 1))) return isKeptAtStart ? [since, until] : undefined
  let [low, high] = [since, until - 1]
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2)
    if ((await isKept(middle)) === isKeptAtStart) low = middle
    else high = middle
  }
  return isKeptAtStart ? [since, high] : [high, until]
}

/**
 * The parts of `ranges` for which esbuild keeps the feature.
 * @param {Range[]} ranges @param {string} engine @param {Probe} probe
 */
async function intersectWithEsbuild(ranges, engine, probe) {
  const isKept = (/** @type {number} */ version) => probe(engine.toLowerCase() + splitVersion(version).join('.'))
  /** @type {Range[]} */
  const result = []
  for (const range of engine === 'Node' ? ranges.flatMap(splitByMajor) : ranges) {
    const kept = await bisectRange(range, isKept)
    const previous = result.at(-1)
    if (kept && previous?.[1] === kept[0]) previous[1] = kept[1]
    else if (kept) result.push(kept)
  }
  return result
}

/**
 * The versions of `engine` that have `feature` according to both sources.
 * @param {string} feature @param {keyof typeof ENGINES} engine @param {Probe | undefined} probe
 * @returns {Promise<Range[]>}
 */
async function findRanges(feature, engine, probe) {
  const [edition, ...entries] = FEATURES[feature]
  if (engine === 'Es') {
    let since = edition
    for (const candidate of ESBUILD_EDITIONS) {
      if (probe && !(await probe(`es${candidate}`))) since = Math.max(since, candidate + 1)
    }
    return edition ? [parseRange(String(since))] : []
  }
  const mdnEngine = ENGINES[engine]
  const ranges = mdnEngine ? getMdnRanges(entries, mdnEngine) : edition === 5 ? [parseRange('0')] : []
  return probe ? intersectWithEsbuild(ranges, engine, probe) : ranges
}

/** @param {string} feature */
async function generateRow(feature) {
  const probe = await createProbe(feature.replace(/\B[A-Z]/g, '-$&').toLowerCase())
  const cells = []
  for (const engine of /** @type {(keyof typeof ENGINES)[]} */ (Object.keys(ENGINES))) {
    const corrected = CORRECTIONS[feature]?.[engine]?.map(range => parseRange(...range))
    for (const [since, until] of corrected ?? (await findRanges(feature, engine, probe))) {
      const end = until < UNBOUNDED ? `.until(${splitVersion(until).join(', ')})` : ''
      cells.push(`since(${engine}, ${splitVersion(since).join(', ')})${end}`)
    }
  }
  return `    (Feature::${feature}, &[${cells.join(', ')}]),\n`
}

async function writeTable() {
  const rows = await Promise.all(Object.keys(FEATURES).map(generateRow))
  fs.writeFileSync(
    path.join(__dirname, '../src/options/target/compat.rs'),
    `//! Which engines have which features. Written by \`scripts/generate-compat.js\` from
//! @mdn/browser-compat-data ${mdn.__meta.version} (CC0) and the behaviour of esbuild ${esbuildVersion}; do not edit.

use super::Feature;
use super::engine::Engine::*;
use super::engine::{Support, since};

#[rustfmt::skip]
pub(super) const SUPPORT: &[(Feature, &[Support])] = &[
${rows.join('')}];
`,
  )
}

writeTable()
