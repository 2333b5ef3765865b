// platform: browser
// Thirty ES module packages joined by `export *`, with import cycles and prototype side effects.
import * as d3 from 'd3'

const rows = d3.csvParse('k,v\na,3\nb,5\na,8\nc,1', d3.autoType)
const y = d3
  .scaleLinear()
  .domain(d3.extent(rows, row => row.v))
  .range([100, 0])
  .nice()
console.log(
  d3
    .line()
    .x((_, i) => i * 10)
    .y(row => y(row.v))
    .curve(d3.curveBasis)(rows),
)
console.log(
  JSON.stringify([
    ...d3.rollup(
      rows,
      group => d3.sum(group, row => row.v),
      row => row.k,
    ),
  ]),
)
console.log(
  d3.interpolateLab('red', 'steelblue')(0.4),
  d3.format('$,.2f')(12345.678),
  d3.utcFormat('%a %d %B %Y')(new Date(1e12)),
)
const tree = d3.treemap().size([10, 10])(d3.hierarchy({ children: rows }).sum(row => row.v))
console.log(
  tree
    .leaves()
    .map(leaf => leaf.x1.toFixed(2))
    .join(),
  d3.geoMercator()([2.35, 48.85]).map(Math.round),
)
console.log(
  d3.Delaunay.from([
    [0, 0],
    [1, 0],
    [0, 1],
    [2, 2],
  ]).triangles.join(),
  typeof d3.transition,
  typeof d3.selection.prototype.transition,
)
