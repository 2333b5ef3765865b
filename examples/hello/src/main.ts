import { Tone, greet } from './greet'
import settings from './settings.json'

console.log(greet(settings.name, Tone.Excited))
