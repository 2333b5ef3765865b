export const value = 2,
  Map = 'imported'
