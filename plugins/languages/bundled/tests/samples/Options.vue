<template>
  <!-- function hidden() {} -->
  <form class="cart" @submit.prevent="save" @reset="clear(); log('é')">
    <price-badge v-for="(line, i) in lines" :key="i" :amount="round(line.price)" />
    <PriceBadge :format="{ short() {} }">Total: {{ total | money }}</PriceBadge>
    <modal #default="{ close }"><input @keyup="close()"></modal>
    <pre v-pre>{{ shown() }}</pre>
  </form>
</template>

<script>
import PriceBadge from "./PriceBadge.vue";

export default {
  components: { PriceBadge },
  props: { monitor: Object, tags: { type: Array, default: () => [] } },
  data() {
    return { lines: [] };
  },
  computed: {
    total() { return sum(this.lines); },
    title: { get() {}, set(title) {} },
  },
  watch: {
    "monitor.type"() { this.save(); },
    tags: { handler() {}, deep: true },
  },
  methods: {
    async save() {},
    clear: debounce(function () {}, 100),
  },
}; // The end.</script>

<style>.cart { color: red }</style>
<i18n>{ "a": "<b>" }</i18n>
