import { b } from './b'
