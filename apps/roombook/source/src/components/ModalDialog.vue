<script setup lang="ts">
import { onBeforeUnmount, onMounted, useId, useTemplateRef } from "vue";
import { trapTab } from "../lib/trapTab";
import AppIcon from "./AppIcon.vue";

defineProps<{ title: string }>();
const emit = defineEmits<{ close: [] }>();

const titleId = useId();
const element = useTemplateRef("element");

onMounted(() => element.value?.showModal());
// Closing it, and not only removing it, is what gives the focus back.
onBeforeUnmount(() => element.value?.close());
</script>

<template>
  <dialog
    ref="element"
    :aria-labelledby="titleId"
    class="m-auto max-h-[calc(100dvh-2rem)] w-lg max-w-[calc(100vw-1.5rem)] rounded-2xl bg-white p-5 text-inherit shadow-xl backdrop:bg-slate-900/40"
    @cancel.prevent="emit('close')"
    @keydown.esc.prevent="emit('close')"
    @keydown.tab="trapTab($event, element!)"
  >
    <header class="mb-4 flex items-start justify-between gap-3">
      <h2 :id="titleId" class="min-w-0 text-lg font-semibold wrap-break-word">{{ title }}</h2>
      <button type="button" class="icon-button -m-1" aria-label="Close" @click="emit('close')">
        <AppIcon name="close" />
      </button>
    </header>
    <slot />
  </dialog>
</template>
