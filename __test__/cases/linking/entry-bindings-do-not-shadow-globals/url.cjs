module.exports = new URL('a:b').protocol
