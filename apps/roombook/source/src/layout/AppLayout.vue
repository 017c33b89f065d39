<script setup lang="ts">
import { onUnmounted, ref, watch } from "vue";
import { useRoute } from "vue-router";
import BookingDialogs from "../booking/BookingDialogs.vue";
import ErrorNotice from "../components/ErrorNotice.vue";
import ToastList from "../components/ToastList.vue";
import { useAction } from "../composables/useAction";
import { closeDialog } from "../stores/dialogs";
import { startLiveUpdates, stopLiveUpdates } from "../stores/live";
import { loadSession } from "../stores/session";
import AppHeader from "./AppHeader.vue";

const route = useRoute();
const ready = ref(false);
const { error, run: start } = useAction(async () => {
  startLiveUpdates(await loadSession());
  ready.value = true;
});

start();
watch(() => route.fullPath, closeDialog);
onUnmounted(stopLiveUpdates);
</script>

<template>
  <div v-if="ready" class="flex h-dvh flex-col">
    <AppHeader />
    <main class="min-h-0 flex-1 overflow-y-auto"><RouterView /></main>
    <BookingDialogs />
    <ToastList />
  </div>
  <main v-else class="grid h-dvh place-items-center p-4">
    <ErrorNotice v-if="error" :message="error" :retry="start" />
    <p v-else class="text-slate-500">Loading…</p>
  </main>
</template>
