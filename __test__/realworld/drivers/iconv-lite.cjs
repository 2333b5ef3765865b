// Large JSON tables full of non-ASCII text, required lazily.
const iconv = require('iconv-lite')

const samples = {
  shift_jis: 'こんにちは世界',
  gb18030: '你好𠀀€',
  big5: '繁體中文',
  'euc-kr': '안녕하세요',
  'koi8-r': 'Привет',
  utf7: 'a±b',
}
for (const [encoding, text] of Object.entries(samples)) {
  const bytes = iconv.encode(text, encoding)
  console.log(encoding, bytes.toString('hex'), iconv.decode(bytes, encoding))
}
console.log(iconv.decode(Buffer.from(Array.from({ length: 128 }, (_, i) => 128 + i)), 'cp437'))
