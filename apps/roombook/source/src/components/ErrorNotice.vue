<script setup lang="ts">
defineProps<{ message: string; retry?: () => void }>();
</script>

<template>
  <div
    v-if="message"
    role="alert"
    class="flex items-center justify-between gap-3 rounded-lg border border-red-200 bg-red-50 px-3 py-2 text-red-800"
  >
    <p class="min-w-0 wrap-break-word">{{ message }}</p>
    <button v-if="retry" type="button" class="button" @click="retry()">Try again</button>
  </div>
</template>
