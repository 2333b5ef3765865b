export default 'app'
