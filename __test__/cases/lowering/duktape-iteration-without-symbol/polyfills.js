import './remove-symbol.js'
import 'core-js/es/promise'
import 'core-js/es/map'
import 'core-js/es/set'
