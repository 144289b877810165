<script lang="ts">
export interface Line { price: number }
</script>
<script setup lang="ts" generic="T extends Map<string, Line>">
const props = defineProps<{ lines: Line[] }>()
const saved = <Array<Line>>load()
function add(line: Line) {}
</script>
<template lang="pug">
p {{ add() }}
</template>
