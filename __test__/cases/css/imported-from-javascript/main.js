import './b.js'
import './a.css'
import 'p'
