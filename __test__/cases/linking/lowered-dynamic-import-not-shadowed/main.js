;((Promise, require) => import(['node', 'path'].join(':')).then(m => console.log(m.sep, Promise, require)))(1, 2)
