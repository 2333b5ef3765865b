module.exports = Object.assign(() => 'called', { label: 'a' })
