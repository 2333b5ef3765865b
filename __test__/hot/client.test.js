// `import.meta.hot` outside the dev server, and the types of `rbundle/client`.
'use strict'

const { createConsumer, getInstalledPath } = require('../support/consumer.js')
const { createProject, spawnNode } = require('../support/index.js')

const HOT_CODE = `if (import.meta.hot) import.meta.hot.accept(() => console.log('unused'))
  import.meta.hot?.dispose(() => console.log('unused'))
  import.meta.hot && import.meta.hot.on('vite:error', () => console.log('unused'))
  console.log(import.meta.hot?.data.count ?? 'used')`

test('a production build of an app drops all uses of import.meta.hot', async () => {
  const project = createProject({ 'index.html': '<script type="module" src="main.js"></script>', 'main.js': HOT_CODE })
  const { outputFiles } = await project.build({ write: false, minify: true })
  expect(outputFiles.find(file => file.path.endsWith('.js')).text).toBe('console.log("used");\n')
})

test('a build without a page keeps import.meta.hot', async () => {
  const text = await createProject({ 'main.js': HOT_CODE }).buildToString({ format: 'esm' })
  expect(text).toContain('if (import.meta.hot) import.meta.hot.accept(')
})

test('tsc --strict accepts typical app code, and rejects misuse', () => {
  const compilerOptions = { strict: true, noEmit: true, module: 'preserve', types: ['rbundle/client'] }
  const project = createConsumer({
    files: {
      'tsconfig.json': JSON.stringify({ compilerOptions }),
      'main.ts': `import './a.css'
        import classes from './a.module.scss'
        import logo from './logo.svg'
        import text from './a.txt?raw'
        import SearchWorker from './search?worker'
        import createInstance from './a.wasm?init'
        export const strings: string[] = [classes.title, logo, text, import.meta.env.MODE, import.meta.env.VITE_KEY]
        new SearchWorker().postMessage((await createInstance()).exports)
        export const lazy: Promise<number> = import.meta.glob<number>('./*.ts', { import: 'default' })['./a.ts']()
        export const eager: number = import.meta.glob<number>(['./*.ts'], { eager: true })['./a.ts']
        if (import.meta.hot) {
          import.meta.hot.accept()
          import.meta.hot.accept('./a', module => module?.default)
          import.meta.hot.accept(['./a', './b'], ([a, b]) => a ?? b)
          import.meta.hot.dispose(data => (data.count = 1))
          import.meta.hot.on('vite:afterUpdate', ({ updates }) => updates[0].path)
        }
        // @ts-expect-error
        import.meta.hot.accept()
        // @ts-expect-error
        export const mode: number = import.meta.env.MODE`,
    },
  })
  const result = spawnNode([getInstalledPath('typescript/bin/tsc')], { cwd: project.directory })
  expect(result).toMatchObject({ stdout: '', status: 0 })
})
