{#each lines as line, i (line.id)}
  {@const { price = 0 } = line}
  <List let:row let:cell={{ text }}>{row.name}</List>
{/each}
{#snippet total(cart: Cart, unit)}
  {cart.sum()}
{/snippet}
