import { ns } from './b'
import { version } from './data.json'
import { unused } from 'pure'
console.log(ns.used, version)
