import './entity.js'
import './globals.js'
