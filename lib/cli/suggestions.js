// Finds the flag or option that a mistyped name was meant to be.
'use strict'

/** Makes `--outDir`, `--out-dir` and `outdir` equal. */
const normalizeName = (/** @type {string} */ name) => name.replace(/[-_]/g, '').toLowerCase()

/**
 * Counts the insertions, deletions, substitutions and adjacent transpositions that turn `left` into `right`.
 * @type {(left: string, right: string) => number}
 */
function getEditDistance(left, right) {
  const rows = [Array.from({ length: right.length + 1 }, (_, column) => column)]
  for (let row = 1; row <= left.length; row++) {
    const distances = (rows[row] = [row])
    for (let column = 1; column <= right.length; column++) {
      const substitution = rows[row - 1][column - 1] + Number(left[row - 1] !== right[column - 1])
      const isTransposed = row > 1 && left[row - 1] === right[column - 2] && left[row - 2] === right[column - 1]
      const transposition = isTransposed ? rows[row - 2][column - 2] + 1 : Infinity
      distances[column] = Math.min(substitution, transposition, rows[row - 1][column] + 1, distances[column - 1] + 1)
    }
  }
  return rows[left.length][right.length]
}

/** @type {(name: string, candidates: string[]) => string | undefined} */
function findSimilarName(name, candidates) {
  const normalizedName = normalizeName(name)
  let bestCandidate
  let maxDistance = normalizedName.length < 6 ? 1 : 2
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - normalizedName.length) > maxDistance) continue
    const distance = getEditDistance(normalizedName, normalizeName(candidate))
    if (distance > maxDistance) continue
    bestCandidate = candidate
    maxDistance = distance - 1
  }
  return bestCandidate
}

module.exports = { findSimilarName }
