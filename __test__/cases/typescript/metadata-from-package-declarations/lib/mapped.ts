export type Mapped = boolean
