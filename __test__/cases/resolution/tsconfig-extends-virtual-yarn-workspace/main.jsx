console.log(<p />)
