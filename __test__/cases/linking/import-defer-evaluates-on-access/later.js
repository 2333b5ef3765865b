console.log('later')
export default 3
