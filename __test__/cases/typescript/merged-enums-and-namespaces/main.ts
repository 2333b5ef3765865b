import './namespaces.js'
import './kinds.js'
import './shadowing.js'
import './constants.js'
