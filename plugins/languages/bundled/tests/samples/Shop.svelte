<script context="module" lang="ts">
  export const LIMIT = 3;
</script>
<script>
  import Row from "./Row.svelte";
  export let lines = [];
  function add() {}
</script>

<svelte:window on:resize={() => measure("}")} />
{#if lines.length > LIMIT}
  <p class="big {tone(`${"}"}`)}" use:tooltip class:open>It's {count(/}/)}{unit}</p>
{:else if isEmpty(lines)}
  <ui.Empty {lines} {...rest()} />
{/if}
{#each sorted(lines) as line, i (key(line))}
  {@const price = round(line.price)}
  <Row on:click={add}>{@html format(price)}{/* Nothing. */}</Row>
{/each}
{#await load() then cart}{@render total(cart)}{/await}
<style>p { color: red }</style>
