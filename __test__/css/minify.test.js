// The rewrites of the CSS minifier, and the inputs that it must preserve.
'use strict'

const { rbundle } = require('../support/index.js')

const minifyCss = (css, options) =>
  rbundle.transformSync(css, { loader: 'css', minify: true, logLevel: 'silent', ...options }).code.trim()

test.each([
  ['margin: 0.50px -0.5em 10.0% 0px', 'margin:.5px -.5em 10% 0'],
  ['transition: top 500ms 10ms', 'transition:top .5s 10ms'],
  ['color: #FF0000; background: white; fill: rgb(0, 0, 255)', 'color:red;background:#fff;fill:#00f'],
  [
    'color: rgb(10.4% 20% 30.1% / 20%); background: linear-gradient(transparent, #aabbcc)',
    'color:#1b334d33;background:linear-gradient(#0000,#abc)',
  ],
  ['padding: 1px 2px 1px 2px; border-color: red red', 'padding:1px 2px;border-color:red'],
  ['margin: 0; color: red; margin-top: 1px', 'margin:1px 0 0;color:red'],
  ['top: 0; right: 0; bottom: 0; left: auto', 'inset:0 0 0 auto'],
  ['box-shadow: 1px 1px 0px 0 red, inset 0 0 0 1px', 'box-shadow:1px 1px red,inset 0 0 0 1px'],
  ['font-weight: bold; font-family: "Segoe UI", "serif", "A 1"', 'font-weight:700;font-family:Segoe UI,"serif","A 1"'],
  ['transform: translate3d(0, 0px, 1px) scale(2, 2)', 'transform:translateZ(1px) scale(2)'],
  ['width: calc(1 / 4 * 100%); top: calc(calc(1px + 2%) * 2 - (50px / 2))', 'width:25%;top:calc((1px + 2%)*2 - 25px)'],
  ['top: 0; top: 1px; top: 0', 'top:1px;top:0'],
  ['--a:  0.50  ,  #FFFFFF ; --b: ; color: var(--b, )', '--a:0.50 , #FFFFFF;--b: ;color:var(--b, )'],
])('%s becomes %s', (declarations, expected) => {
  expect(minifyCss(`a { ${declarations} }`)).toBe(`a{${expected}}`)
})

test.each([
  'z-index:2147483647;width:33.333333333%;order:1.0',
  'flex:0px;line-height:0px;width:0%;height:0dvh;top:calc(0px + 1%)',
  'color:rgba(0,0,0,.5);color:rgb(1,2%,3);color:#12345',
  'animation-name:white;font-family:monospace,monospace',
  'margin:inherit inherit;padding:var(--a) var(--a)',
  'margin:0;margin-inline:1px;margin-top:1px',
  'margin:0;margin-top:1px!important',
  'padding:0;padding-top:-1px',
  'margin:1px;margin:1dvh',
  'box-shadow:var(--a) 1px 1px 0',
  'padding:calc(-1px);width:calc(1px/3);height:calc(1px/0);z-index:calc(1.5)',
  'filter:progid:DXImageTransform.Microsoft.gradient(startColorstr=#80000000)',
  'unicode-range:U+0025-00FF,U+0.50',
  'color:red\\9',
])('%s is preserved', declarations => {
  expect(minifyCss(`a{${declarations}}`)).toBe(`a{${declarations}}`)
})

test.each([
  ['a > b ~ *.c::before, [d="e"], [d="1"], [d="e"] { top: 0 }', 'a>b~.c:before,[d="1"],[d=e]{top:0}'],
  ['a/**/b, a/**/ b, a :hover { top: 0 }', 'a/**/b,a b,a :hover{top:0}'],
  ['a { top: 0 } a { left: 0 } b {} @media print { c {} }', 'a{top:0;left:0}'],
  ['a { top: 0 } b:hover { top: 0 } c { top: 0 }', 'a,b:hover,c{top:0}'],
  ['a { top: 0 } b { top: 1px } a { top: 0 }', 'b{top:1px}a{top:0}'],
  ['@media print { a { top: 0 } } @media print { b { top: 0 } }', '@media print{a,b{top:0}}'],
  [
    '@keyframes a { from { top: 0 } 100% { top: 1px } entry 100% { top: 2px } }',
    '@keyframes a{0%{top:0}to{top:1px}entry 100%{top:2px}}',
  ],
])('%s becomes %s', (css, expected) => {
  expect(minifyCss(css)).toBe(expected)
})

test.each([
  'a{top:0}::-moz-selection{top:0}',
  'a{b{top:0}}#c{b{top:0}}',
  'a{b{top:0}}a{top:1px}',
  'a{top:0}a{top:revert-rule}',
  '@layer{a{top:0}}@layer{a{top:0}}',
  '@layer a{}@layer b{}@layer a{}',
  '@media print{@layer a{}}@layer b{}@media print{@layer a{}}',
  '@media print{a{top:0};b{top:0}}',
  '@keyframes a{}',
  '*:host{top:0}',
  // Chromium treats 767.9999px and 768px alike, so rendering.test.js cannot detect this rounding.
  '@media (max-width:767.9999px){a{top:0}}',
])('%s is preserved', css => {
  expect(minifyCss(css)).toBe(css)
})

test('introduces no syntax that the target does not support', () => {
  const css = 'a{color:transparent;top:0;right:0;bottom:0;left:0}'
  expect(minifyCss(css, { target: 'chrome60' })).toBe(css)
})

test('merges thousands of repeated rules', () => {
  const indices = Array.from({ length: 3000 }, (_, index) => index + 1)
  const concatRules = createRule => indices.map(createRule).join('')
  expect(minifyCss(concatRules(index => `:root{--a${index}:0}`))).toBe(
    `:root{${indices.map(index => `--a${index}:0`).join(';')}}`,
  )
  expect(minifyCss(concatRules(index => `@media print{.a${index}{top:0}}`))).toBe(
    `@media print{${indices.map(index => `.a${index}`)}{top:0}}`,
  )
})
