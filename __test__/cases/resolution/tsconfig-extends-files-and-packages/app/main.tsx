import 'a'
import 'b'
const h = tag => tag
console.log(<p />)
