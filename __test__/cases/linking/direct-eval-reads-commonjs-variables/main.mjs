import './a.cjs'
import './b.cjs'
