/* global ImageData, window */
import { decode, encode } from '@jsquash/png'

const image = await decode(await encode(new ImageData(new Uint8ClampedArray([1, 2, 3, 255]), 1, 1)))
window.result = [...image.data]
