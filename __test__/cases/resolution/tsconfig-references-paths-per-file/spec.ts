export default 'spec'
