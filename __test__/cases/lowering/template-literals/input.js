const value = { toString: () => log('string'), valueOf: () => 0 }
log(`a${value}b${log('next')}`)
const tag = strings => strings,
  site = () => tag`x\n${1}\unicode`
log(site() === site(), site(), site().raw, Object.isFrozen(site()))
log(
  {
    name: 'me',
    tag() {
      return this.name
    },
  }.tag``,
)
