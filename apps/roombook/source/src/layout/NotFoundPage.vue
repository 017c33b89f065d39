<script setup lang="ts">
import PageFrame from "./PageFrame.vue";
</script>

<template>
  <PageFrame title="Page not found" summary="There is nothing at this address.">
    <RouterLink to="/" class="button self-start">Back to the calendar</RouterLink>
  </PageFrame>
</template>
