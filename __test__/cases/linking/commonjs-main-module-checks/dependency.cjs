console.log(
  [
    require.main === module,
    module != require.main,
    process.mainModule == module,
    require.main?.filename === __filename,
    !module.parent,
    module.parent === null,
  ],
  typeof module.parent.filename,
)
;(module => console.log(module.parent))({ parent: 'local' })
