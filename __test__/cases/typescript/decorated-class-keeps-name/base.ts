export class Event {
  static kind = 'base'
}
