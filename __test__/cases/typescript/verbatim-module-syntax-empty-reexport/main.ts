import './reexport.js'
