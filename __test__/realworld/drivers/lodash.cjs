// One large UMD file, and its deep CommonJS entry points.
const _ = require('lodash')
const fp = require('lodash/fp')
const cloneDeep = require('lodash/cloneDeep')

const people = [
  { name: 'Zoë', age: 31 },
  { name: 'al', age: 25 },
  { name: 'Bo', age: 31 },
]
console.log(
  JSON.stringify(
    _(people)
      .sortBy('name')
      .groupBy('age')
      .mapValues(group => _.map(group, 'name'))
      .value(),
  ),
)
console.log(_.template('<% _.each(list, function (p) { %><%- p.name %>&<% }) %>')({ list: people }))
console.log(
  _.kebabCase('déjàVu XMLHttp 🙂x'),
  _.truncate('🙂'.repeat(9), { length: 6 }),
  _.curry((a, b, c) => a + b * c)(1)(_, 3)(2),
)
console.log(
  fp.flow(fp.map('age'), fp.uniq, fp.sum)(people),
  _.isEqual(cloneDeep(new Map([[1, people]])), new Map([[1, people]])),
)
