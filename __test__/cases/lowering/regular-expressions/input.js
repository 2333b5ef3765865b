log(
  /[\p{L}]+/u.exec('1é')[0],
  /(?<year>\d+)/.exec('in 2020').groups,
  /a.b/s.test('a\nb'),
  /(?<!a)b/.test('ab'),
  /[(?<]/.source,
)
