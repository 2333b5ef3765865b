import 'p'
import './b.js'
