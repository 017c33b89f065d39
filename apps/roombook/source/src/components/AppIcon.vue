<script setup lang="ts">
const PATHS = {
  calendar: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  door: "M7 20V4h10v16M4 20h16M13.5 12v.5",
  globe: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18z",
  left: "M15 6l-6 6 6 6",
  notes: "M5 7h14M5 12h14M5 17h8",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c1-6 13-6 14 0",
  plus: "M12 5v14M5 12h14",
  right: "M9 6l6 6-6 6",
  signOut: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
};

defineProps<{ name: keyof typeof PATHS }>();
</script>

<template>
  <svg
    viewBox="0 0 24 24"
    class="size-4.5 shrink-0 fill-none stroke-current"
    stroke-width="1.8"
    stroke-linecap="round"
    stroke-linejoin="round"
    aria-hidden="true"
  >
    <path :d="PATHS[name]" />
  </svg>
</template>
