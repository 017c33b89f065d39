<script setup lang="ts">
import AppIcon from "./AppIcon.vue";
</script>

<template>
  <span class="flex items-center gap-2 text-base font-semibold">
    <span class="grid size-7 place-items-center rounded-lg bg-teal-700 text-white"
      ><AppIcon name="door"
    /></span>
    Roombook
  </span>
</template>
