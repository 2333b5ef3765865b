import { track } from './track.js'
import { Client, Options, Color } from 'typed'
import { Port } from 'typed/sub'
import { Request, Method } from '@scope/untyped'
import { Event } from 'only-types'
import { Mapped } from '@app/mapped.js'
class Subject {
  @track declare 'Client': Client
  @track declare 'Options': Options
  @track declare 'Color': Color
  @track declare 'Port': Port
  @track declare 'Request': Request
  @track declare 'Method': Method
  @track declare 'Event': Event
  @track declare 'Mapped': Mapped
}
