// Random style sheets whose rules match the elements of one page. Some selectors and values are invalid.
'use strict'

const RANDOM_PAGE = `<!doctype html>
<div class="a"><p class="b" id="x"><i class="a c"></i><i class="b" title="t"></i></p><p class="c"></p></div>
<div class="b c" dir="rtl"><div class="a"><p class="a b"><i></i></p></div></div>`

const SELECTORS = [
  '.a',
  '.a',
  '.a',
  '.b',
  '.b',
  '.c',
  'p',
  'i',
  '#x',
  '.a .b',
  '.a > .b',
  '.b + .c',
  'div p',
  '*',
  '.a *.b',
  '[title="t"]',
  '.a.b',
  ':not(.a)',
  'p:first-child',
  ':nth-child(even)',
  ':is(.a, .b) i',
  ':is(#x, .c) > i',
  '.c :is(.a p)',
  ':where(.a)',
  ':dir(rtl)',
  '.a::before',
  '.a:-moz-unknown',
  '.a >',
]
const NESTED_SELECTORS = [
  '&',
  '& &',
  '&.b',
  '.c &',
  '.b&',
  '> p',
  '+ .c',
  'i',
  '& .b',
  'div > &',
  ':not(&)',
  'p&',
  '&:first-child',
  '&div',
]
const GROUP_RULES = [
  '@media (min-width: 700px)',
  '@media (min-width: 700px)',
  '@media (width < 768px)',
  '@media (width <= 768px)',
  '@media screen and (700px < width < 769px)',
  '@media print, (width > 767.5px)',
  '@media not all and (width >= 768.0px)',
  '@supports (display: grid)',
  '@supports (unknown: 1)',
  '@layer x',
  '@layer x',
  '@layer y',
  '@layer',
]

const LENGTHS = [
  '0',
  '0px',
  '1px',
  '1px',
  '2px',
  '0.50em',
  '-0.5px',
  '10%',
  '0%',
  '1rem',
  'auto',
  '3',
  '0foo',
  'var(--v)',
  'calc(calc(1px + 2px) * 2)',
  'calc(calc(1 / 4 * 3px) * -2)',
  'calc(3px / 2)',
  'inherit',
]
const COLORS = [
  'red',
  '#FF0000',
  '#ffffff',
  'white',
  '#0008',
  '#12345',
  'transparent',
  'rgb(1, 2, 3)',
  'rgb(1, 2%, 3)',
  'rgb(10.4% 20% 30%)',
  'rgba(0, 0, 0, 0.2)',
  'rgb(0 0 0 / 15%)',
  'hsl(120deg 50% 50%)',
  'hwb(25 12% 11% / 0.5)',
  'rebeccapurple',
  'oklch(70% 0.3 150)',
  'color-mix(in srgb, white, #0000ff)',
  'var(--c)',
  'var(--none, lab(50 20 20))',
  'currentcolor',
]

function generateSheet({ nextInt, nextBoolean, pick }) {
  const generateRepeated = (maximum, generate, separator = ' ') =>
    Array.from({ length: 1 + nextInt(maximum) }, generate).join(separator)
  const generateLengths = maximum =>
    generateRepeated(maximum, () => pick(LENGTHS.slice(0, nextBoolean(0.7) ? 6 : undefined)))
  const sides = ['top', 'right', 'bottom', 'left']
  const declarationGenerators = [
    () => `${pick(['margin', 'padding', 'inset', 'border-radius', 'border-width'])}: ${generateLengths(4)}`,
    () => `${pick(['margin', 'padding', 'inset'])}-${pick(['inline', 'block', 'inline-start'])}: ${generateLengths(2)}`,
    () => `${pick(['margin-', 'padding-', ''])}${pick(sides)}: ${generateLengths(1)}`,
    (prefix = pick(['margin-', 'padding-', ''])) =>
      sides.map(side => `${prefix}${side}: ${generateLengths(1)}`).join('; '),
    () => `${pick(['color', 'background', 'background-color', 'border-top-color', '--c'])}: ${pick(COLORS)}`,
    () => `border: ${generateLengths(1)} solid ${pick(COLORS)}`,
    () => `box-shadow: ${generateLengths(5)} ${pick(COLORS)}`,
    () => `--v: ${generateLengths(2)}`,
    () =>
      pick([
        'font: bold 12px "A B", "serif"',
        'font-weight: bold',
        'font-weight: normal',
        'font-family: "A B", "serif", monospace, monospace',
        'all: initial',
      ]),
    () =>
      pick([
        'z-index: 1.0',
        'z-index: 2147483647',
        'flex: 0px',
        'flex: 0',
        'line-height: 0px',
        'animation-delay: 1500ms',
        'overflow: hidden auto',
        'position: relative',
      ]),
    () =>
      pick([
        'transform: translate(0, 2px) scale(2, 2)',
        'transform: translate3d(0px, 0, 1px)',
        'translate: 1px',
        'user-select: none',
        'place-items: center start',
      ]),
  ]
  const generateDeclaration = () => `${pick(declarationGenerators)()}${nextBoolean(0.15) ? ' !important' : ''};`
  // Reusing a few blocks makes adjacent and duplicate rules likely.
  const blocks = Array.from({ length: 4 }, () => generateRepeated(4, generateDeclaration))

  function generateRule(depth, isNested) {
    if (depth < 2 && nextBoolean(0.25))
      return `${pick(GROUP_RULES)} { ${isNested ? pick(blocks) : ''} ${generateRepeated(3, () => generateRule(depth + 1, isNested))} }`
    const selectors = generateRepeated(
      nextBoolean(0.7) ? 1 : 3,
      () => pick(isNested ? NESTED_SELECTORS : SELECTORS),
      ', ',
    )
    const nested =
      depth < 2 && nextBoolean(0.2)
        ? `${generateRule(depth + 1, true)} ${nextBoolean(0.5) ? generateDeclaration() : ''}`
        : ''
    return `${selectors} { ${nextBoolean(0.6) ? pick(blocks) : generateRepeated(5, generateDeclaration)} ${nested} }`
  }
  return generateRepeated(16, () => generateRule(0, false), '\n')
}

module.exports = { RANDOM_PAGE, generateSheet }
