<script setup lang="ts" generic="T extends string">
defineProps<{ label: string; options: Record<T, string> }>();
const chosen = defineModel<T>({ required: true });
</script>

<template>
  <div role="group" :aria-label="label" class="flex h-9 shrink-0 rounded-lg bg-slate-200/70 p-0.5">
    <button
      v-for="(text, value) in options"
      :key="value"
      type="button"
      :aria-pressed="value === chosen"
      class="cursor-pointer rounded-md px-3 font-medium text-slate-600 aria-pressed:bg-white aria-pressed:text-slate-900 aria-pressed:shadow-sm"
      @click="chosen = value as T"
    >
      {{ text }}
    </button>
  </div>
</template>
