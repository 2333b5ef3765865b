// Finds the test262 language tests that run as a single script and reads their metadata.
'use strict'
const fs = require('node:fs')
const path = require('node:path')
const { requireDependency } = require('../lib/cache')

const NOT_A_SCRIPT = /(^|\/)(module-code|import|export|dynamic-import|import\.meta|eval-code)\/|_FIXTURE/

function selectTests(root, { filter, shard, shards }) {
  const yaml = requireDependency('js-yaml')
  const directory = path.join(root, 'test', 'language')
  return fs
    .readdirSync(directory, { recursive: true })
    .filter(name => name.endsWith('.js') && !NOT_A_SCRIPT.test(name) && `test/language/${name}`.includes(filter))
    .sort()
    .filter((_, index) => index % shards === shard - 1)
    .map(name => {
      const file = path.join(directory, name)
      const {
        flags = [],
        includes = [],
        negative,
      } = yaml.load(/\/\*---([^]*?)---\*\//.exec(fs.readFileSync(file, 'utf8'))[1])
      const syntax = negative?.phase === 'parse'
      return { name, file, flags, includes, syntax, throws: syntax ? undefined : negative?.type }
    })
    .filter(test => !test.flags.includes('module'))
}

module.exports = { selectTests }
