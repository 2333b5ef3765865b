<script>
  import { Switch } from 'bits-ui'

  let checked = $state(false)
</script>

<Switch.Root bind:checked><Switch.Thumb /></Switch.Root>
<p>{checked}</p>
