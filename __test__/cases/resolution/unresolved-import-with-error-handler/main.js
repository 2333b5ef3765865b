try {
  require('gone')
} catch (e) {
  console.log(e.code)
}
import('gone').catch(() => console.log('caught'))
