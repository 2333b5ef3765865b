// The lowered form of each CSS feature, for targets that do not support it.
'use strict'

const { rbundle } = require('../support/index.js')

function lowerCss(css, options) {
  const { code, warnings } = rbundle.transformSync(css, {
    loader: 'css',
    minifyWhitespace: true,
    logLevel: 'silent',
    ...options,
  })
  return { code: code.trim(), warnings: warnings.map(warning => warning.text) }
}

test.each([
  ['chrome60', 'color: #1234; --a: #0008', 'color:rgba(17,34,51,.267);--a:rgba(0, 0, 0, .533)'],
  [
    'chrome60',
    'color: rgb(1 2 3 / 50%); fill: hsl(10 20% 30% / var(--a))',
    'color:rgba(1,2,3,.5);fill:hsla(10,20%,30%,var(--a))',
  ],
  ['chrome100', 'color: hwb(0 20% 20%)', 'color:rgb(204,51,51)'],
  ['chrome30', 'color: rebeccapurple; grid-area: rebeccapurple', 'color:#639;grid-area:rebeccapurple'],
  ['chrome100', 'color: oklch(100% 0 0 / 0.5)', 'color:rgba(255,255,255,0.5);color:oklch(100% 0 0/0.5)'],
  ['chrome100', 'color: red; color: lab(50 0 0)', 'color:red;color:lab(50 0 0)'],
  ['chrome100', 'color: color-mix(in srgb, red, red)', 'color:rgb(255,0,0);color:color-mix(in srgb,red,red)'],
  ['chrome60', 'background: linear-gradient(red 1px 2px, blue)', 'background:linear-gradient(red 1px,red 2px,blue)'],
  ['safari12', 'width: clamp(1px, 2vw, 3px)', 'width:max(1px,min(2vw,3px))'],
  [
    'chrome80',
    'inset: 1px auto !important',
    'top:1px!important;right:auto!important;bottom:1px!important;left:auto!important',
  ],
  ['chrome80', 'margin-inline: 1px 2px', 'margin-inline-start:1px;margin-inline-end:2px'],
  ['chrome60', 'margin-inline-start: 1px', '-webkit-margin-start:1px;margin-inline-start:1px'],
  [
    'safari10',
    'overflow: hidden auto; place-items: center',
    'overflow-x:hidden;overflow-y:auto;align-items:center;justify-items:center',
  ],
  [
    'safari12',
    'position: sticky; user-select: none',
    'position:-webkit-sticky;position:sticky;-webkit-user-select:none;user-select:none',
  ],
  ['safari12', 'user-select: none; -webkit-user-select: text', 'user-select:none;-webkit-user-select:text'],
  [
    'chrome100',
    'background: image-set("a" 1x)',
    'background:-webkit-image-set(url(a) 1x);background:image-set(url(a) 1x)',
  ],
  [
    'chrome100',
    'background-clip: text; background-clip: content-box',
    '-webkit-background-clip:text;background-clip:text;background-clip:content-box',
  ],
  ['safari6', 'transition: transform 1s', '-webkit-transition:-webkit-transform 1s;transition:transform 1s'],
  ['ie9', 'filter: progid:a.b(color=#80000000)', 'filter:progid:a.b(color=#80000000)'],
  ['chrome130', 'padding: calc(2px - 4px); color: #ABCD', 'padding:calc(2px - 4px);color:#ABCD'],
])('for %s, %s becomes %s', (target, declarations, expected) => {
  expect(lowerCss(`a { ${declarations} }`, { target })).toEqual({ code: `a{${expected}}`, warnings: [] })
})

test.each([
  ['chrome100', 'a { top: 0; & b, > c { top: 1px } top: 2px }', 'a{top:0}a b,a>c{top:1px}a{top:2px}'],
  ['chrome100', 'a, #b { c & { top: 0 } @media print { top: 1px } }', 'c :is(a,#b){top:0}@media print{a,#b{top:1px}}'],
  ['chrome100', 'a b { .c & { top: 0 } } a { .c& { top: 0 } }', '.c :is(a b){top:0}.c:is(a){top:0}'],
  ['chrome100', 'a > { b { top: 0 } } a, :-moz-b { c { top: 0 } }', ':not(:not(a,:-moz-b)) c{top:0}'],
  ['chrome100', '.a { @scope (b) to (& > c) { d { top: 0 } } }', '@scope (.a b) to (&>c){d{top:0}}'],
  ['chrome80', '.a, .b { c, d { top: 0 } }', '.a c,.b c,.a d,.b d{top:0}'],
  ['chrome50', 'a::placeholder { top: 0 }', 'a::-webkit-input-placeholder{top:0}a::placeholder{top:0}'],
  [
    'safari17',
    '@supports not (user-select: none) { a {} }',
    '@supports not ((user-select:none) or (-webkit-user-select:none)){a{}}',
  ],
  ['safari8', '@keyframes a { to { top: 0 } }', '@-webkit-keyframes a{to{top:0}}@keyframes a{to{top:0}}'],
  [
    'chrome100',
    '@media (width >= 1px), (2px > height) { a {} }',
    '@media (min-width:1px),not all and (min-height:2px){a{}}',
  ],
  [
    'chrome100',
    '@media screen and (1px <= width < 2px) { a {} }',
    '@media screen and (min-width:1px){@media not all and (min-width:2px){a{}}}',
  ],
  ['chrome100', '@import "a" layer(b) (width <= 1px);', '@import"a" layer(b) (max-width:1px);'],
  [
    'safari15',
    '@media (min-resolution: 2dppx) { a {} }',
    '@media (min-resolution:2dppx),(-webkit-min-device-pixel-ratio:2){a{}}',
  ],
  [
    'chrome100',
    'a { --b: oklch(0 0 0); top: 0 }',
    'a{--b:rgb(0, 0, 0);top:0}@supports (color:oklch(0 0 0)){a{--b:oklch(0 0 0)}}',
  ],
  [
    'chrome100',
    '@supports (color: lab(0 0 0)) { a { --b: lab(0 0 0) } }',
    '@supports (color:lab(0 0 0)){a{--b:lab(0 0 0)}}',
  ],
])('for %s, %s becomes %s', (target, css, expected) => {
  expect(lowerCss(css, { target })).toEqual({ code: expected, warnings: [] })
})

test.each([
  ['safari14', 'a:dir(rtl){top:0}b:dir(ltr){top:0}', '":dir()"'],
  ['safari14', 'a{inset-inline-start:0}', '"inset-inline-start"'],
  ['safari14', 'a{inset:var(--a)}', '"inset"'],
  ['safari16.4', 'a{color:light-dark(red,blue)}', '"light-dark()"'],
  ['safari14', 'a{background:linear-gradient(in oklab,red,blue)}', 'A colour space in a gradient'],
  ['safari14', 'a{color:color-mix(in srgb,currentcolor,red)}', '"color-mix()"'],
  ['chrome60', 'a{color:rgb(var(--a)/.5)}', '"rgb()" without commas'],
  ['chrome80', 'a:not(b,c){top:0}', 'A selector list in ":not()"'],
  ['chrome100', '@media print,screen and (width<1px){a{}}', 'A range in a media query'],
])('for %s, %s is preserved with one warning', (target, css, subject) => {
  const warning = `${subject} is not available in "${target}" and cannot be lowered exactly here, so it is kept as written`
  expect(lowerCss(css, { target })).toEqual({ code: css, warnings: [warning] })
})

test('an :is() with mixed specificities is kept after its expansion, which is a fallback for old browsers', () => {
  expect(lowerCss(':is(a, #b) c { top: 0 }', { target: 'chrome80' })).toEqual({
    code: 'a c,#b c{top:0}:is(a,#b) c{top:0}',
    warnings: [expect.stringContaining('":is()" is not available in "chrome80"')],
  })
})

test('supported overrides the target in both directions', () => {
  const css = 'a{color:#0008;inset:0}'
  expect(lowerCss(css, { target: 'chrome60', supported: { 'hex-rgba': true, 'inset-property': true } }).code).toBe(css)
  expect(lowerCss(css, { supported: { 'inset-property': false } }).code).toBe(
    'a{color:#0008;top:0;right:0;bottom:0;left:0}',
  )
})
