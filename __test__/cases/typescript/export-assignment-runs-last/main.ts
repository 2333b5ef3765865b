import './use.js'
