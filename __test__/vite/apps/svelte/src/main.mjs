/* global document, window */
import { flushSync, mount } from 'svelte'
import App from './App.svelte'

mount(App, { target: document.getElementById('app') })
flushSync()
document.querySelector('button').click()
flushSync()
window.result = [document.querySelector('button').dataset.state, document.querySelector('p').textContent]
