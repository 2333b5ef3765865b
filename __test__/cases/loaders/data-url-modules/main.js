import 'data:text/javascript,console.log(1)'
import two from 'data:application/json;base64,Mg=='
console.log(two)
