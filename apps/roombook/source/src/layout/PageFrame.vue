<script setup lang="ts">
defineProps<{ title: string; summary: string }>();
</script>

<template>
  <div class="mx-auto flex max-w-5xl flex-col gap-5 px-3 py-5 md:px-6 md:py-8">
    <header>
      <h1 class="text-xl font-semibold">{{ title }}</h1>
      <p class="mt-1 text-slate-600">{{ summary }}</p>
    </header>
    <slot />
  </div>
</template>
