// A require cycle between Range and Comparator, entered from both ends.
const Comparator = require('semver/classes/comparator')
const semver = require('semver')

const versions = ['1.2.3', '1.10.0', '2.0.0-rc.1', '2.0.0', '0.9.9']
console.log(
  semver.rsort([...versions]),
  semver.maxSatisfying(versions, '^1.2 || ~0.9'),
  semver.inc('2.0.0-rc.1', 'prerelease'),
)
console.log(
  new Comparator('>=1.5.0').intersects(new Comparator('<1.4.0')),
  semver.subset('~1.2.3', '1.x'),
  semver.validRange('1.2 - 2'),
)
