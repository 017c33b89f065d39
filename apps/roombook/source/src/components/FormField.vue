<script setup lang="ts">
import { computed, useId } from "vue";

const props = defineProps<{ label: string; error?: string }>();

const id = useId();
const control = computed(() => ({
  id,
  class: "input",
  "aria-invalid": Boolean(props.error),
  "aria-describedby": props.error ? `${id}-error` : undefined,
}));
</script>

<template>
  <div class="min-w-0">
    <label :for="id" class="mb-1 block font-medium">{{ label }}</label>
    <slot :control="control" />
    <p v-if="error" :id="`${id}-error`" class="mt-1 text-xs text-red-700">{{ error }}</p>
  </div>
</template>
