<script setup lang="ts">
import { dismissToast, toasts } from "../stores/toasts";
import AppIcon from "./AppIcon.vue";
</script>

<template>
  <div class="pointer-events-none fixed inset-x-3 bottom-3 z-50 flex flex-col items-end gap-2">
    <div
      v-for="toast in toasts"
      :key="toast.id"
      :role="toast.kind === 'error' ? 'alert' : 'status'"
      class="pointer-events-auto flex max-w-full items-center gap-3 rounded-lg py-2 pr-2 pl-4 text-white shadow-lg sm:max-w-sm"
      :class="toast.kind === 'error' ? 'bg-red-700' : 'bg-slate-900'"
    >
      <p class="min-w-0 wrap-break-word">{{ toast.text }}</p>
      <button
        type="button"
        class="cursor-pointer rounded p-1 hover:bg-white/20"
        aria-label="Dismiss"
        @click="dismissToast(toast.id)"
      >
        <AppIcon name="close" />
      </button>
    </div>
  </div>
</template>
