// The extensions of the files that an app imports and that are not JavaScript.
'use strict'

/** @type {(names: string) => string[]} */
const toExtensions = names =>
  names
    .trim()
    .split(/\s+/)
    .map(name => `.${name}`)

/** Files whose default export is their URL. */
const ASSET_EXTENSIONS = toExtensions(`
  apng avif bmp cur gif ico jfif jpeg jpg jxl pjp pjpeg png svg webp
  aac flac m4a mov mp3 mp4 ogg ogv opus vtt wav webm
  eot otf ttf woff woff2
  pdf webmanifest`)

const STYLE_EXTENSIONS = toExtensions('css less pcss postcss sass scss sss styl stylus')

const COMPONENT_EXTENSIONS = toExtensions('astro imba marko svelte vue')

module.exports = { ASSET_EXTENSIONS, COMPONENT_EXTENSIONS, STYLE_EXTENSIONS }
