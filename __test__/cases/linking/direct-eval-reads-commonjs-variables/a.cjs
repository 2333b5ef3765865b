console.log(eval('require')('node:path').sep, eval('typeof __dirname + typeof __filename + typeof module.exports'))
