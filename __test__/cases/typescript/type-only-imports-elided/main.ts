import './constant.js'
import './function.js'
import './variable.js'
import './reexport.js'
