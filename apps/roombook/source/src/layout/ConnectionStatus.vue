<script setup lang="ts">
import { connection } from "../stores/live";

const LABELS = { connecting: "Connecting", live: "Live", reconnecting: "Reconnecting" };
</script>

<template>
  <span
    role="status"
    aria-label="Connection"
    class="flex items-center gap-1.5 rounded-full px-2 py-1 text-xs font-medium"
    :class="
      connection === 'live' ? 'bg-emerald-50 text-emerald-800' : 'bg-amber-100 text-amber-900'
    "
  >
    <span class="size-1.5 rounded-full bg-current" />
    {{ LABELS[connection] }}
  </span>
</template>
