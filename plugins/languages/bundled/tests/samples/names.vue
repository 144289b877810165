<template>
  <li v-for="(line, i) in cart.lines" @click="save(line.id)">
    <Row v-slot="{ cell, row: other = none }">{{ cell.text }}</Row>
  </li>
  <p>{{ line }}</p>
</template>
<script>
export default {
  props: ["owner"],
  data: () => ({ cart: new Cart() }),
  watch: { owner() { this.save(); } },
  methods: { save() { this.cart.clear(); } },
};
</script>
<script setup lang="ts">
const props = defineProps<{ shop: Shop }>();
const helpers = { round() {} };
</script>
