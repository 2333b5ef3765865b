export enum Tone {
  Calm = '.',
  Excited = '!',
}

export function greet(name: string, tone: Tone): string {
  return `Hello from ${name}${tone}`
}

/** Nothing imports this, so it is not in the bundle. */
export function farewell(name: string): string {
  return `Goodbye from ${name}.`
}
