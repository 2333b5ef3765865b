// Real style sheets from npm.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

const readPackageFile = name => fs.readFileSync(path.join(__dirname, 'node_modules', name), 'utf8')

const TAILWIND_VARIANTS = [
  '',
  'hover:',
  'md:',
  'max-md:',
  'md:max-xl:',
  'dark:',
  'before:',
  'group-hover:',
  '*:',
  'rtl:',
  'placeholder:',
]
const TAILWIND_UTILITIES = `
  flex grid hidden sticky sr-only truncate container inset-0 inset-x-2 -top-1/2 start-4 z-50 m-4 mx-auto -mt-px px-3 py-1.5 ps-2 size-8
  w-1/3 h-dvh max-w-prose min-w-fit gap-4 space-y-2 divide-y grid-cols-3 place-items-center text-sm/6 font-bold font-mono tracking-tight
  text-red-500 text-white/80 bg-sky-100 bg-black/50 bg-[#1234] bg-linear-to-r from-pink-500 to-indigo-500/20 bg-clip-text border-2
  border-gray-200 rounded-lg rounded-s-full shadow-md shadow-rose-500/30 ring-2 outline-hidden opacity-75 blur-sm backdrop-blur
  mask-b-from-50% transition duration-500 animate-spin animate-bounce translate-x-2 rotate-45 scale-110 select-none appearance-none
  line-clamp-2 underline decoration-wavy content-['a']`
  .trim()
  .split(/\s+/)

async function buildTailwind() {
  const { compile } = require('tailwindcss')
  const compiler = await compile(readPackageFile('tailwindcss/index.css'))
  return compiler.build(TAILWIND_VARIANTS.flatMap(variant => TAILWIND_UTILITIES.map(utility => variant + utility)))
}

/** A function that returns each style sheet, by name. */
module.exports = {
  'normalize.css': () => readPackageFile('normalize.css/normalize.css'),
  'animate.css': () => readPackageFile('animate.css/animate.css'),
  Bootstrap: () => readPackageFile('bootstrap/dist/css/bootstrap.css'),
  Bulma: () => readPackageFile('bulma/css/bulma.css'),
  Foundation: () => readPackageFile('foundation-sites/dist/css/foundation.css'),
  Pico: () => readPackageFile('@picocss/pico/css/pico.css'),
  Pure: () => readPackageFile('purecss/build/pure.css'),
  Tailwind: buildTailwind,
  UIkit: () => readPackageFile('uikit/dist/css/uikit.css'),
}
