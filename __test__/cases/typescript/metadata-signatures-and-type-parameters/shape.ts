export default interface Shape {}
console.log('not loaded')
