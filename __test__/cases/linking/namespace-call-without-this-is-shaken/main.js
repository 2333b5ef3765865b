import * as library from './library.js'
console.log(library.curried(1), library.arrow(), library.plain(), library.assigned())
