import './getter.js'
