// An ES module that re-exports CommonJS with `export *`; compiles templates at run time.
import { createSSRApp, reactive, computed, watchEffect, nextTick } from 'vue'
import { renderToString } from 'vue/server-renderer'

async function main() {
  const state = reactive({ items: [3, 1, 2], tags: new Map([['a', 1]]) })
  const total = computed(() => state.items.reduce((a, b) => a + b, 0) + state.tags.size)
  watchEffect(() => console.log('total', total.value))
  state.items.push(10)
  state.tags.set('b', 2)
  await nextTick()
  const app = createSSRApp({
    data: () => ({ state }),
    template:
      '<ul><my-row v-for="(n, i) in state.items" :key="i" :class="{ big: n > 2 }">{{ i }} &amp; {{ n }}</my-row></ul>',
  })
  app.component('my-row', { template: '<li><slot /></li>' })
  console.log(await renderToString(app))
}
main()
