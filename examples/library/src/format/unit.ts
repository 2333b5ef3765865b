export interface Unit {
  singular: string
  plural: string
}
