export function Unused() {}
Unused.displayName = 'DROPPED'

function Item() {}
Item.displayName = 'item'
export function Used() {}
Used.displayName = 'used'
Used.Item = Item

function Logged() {}
Logged.value = console.log('value evaluated')

export const target = {}
function Reassigned() {}
Reassigned = target
Reassigned.label = 'assigned through an alias'

function Inheriting() {}
Inheriting.__proto__ = {
  set label(value) {
    console.log(value)
  },
}
Inheriting.label = 'setter called'
