<script setup lang="ts">
import { messageOf } from "../api/client";
import { signOut } from "../api/people";
import AppIcon from "../components/AppIcon.vue";
import AppLogo from "../components/AppLogo.vue";
import { me } from "../stores/session";
import { showToast } from "../stores/toasts";
import ConnectionStatus from "./ConnectionStatus.vue";

const LINKS = {
  "/": "Calendar",
  "/bookings": "My bookings",
  "/rooms": "Rooms",
  "/settings": "Settings",
};

async function leave() {
  try {
    await signOut();
    location.assign("/sign-in");
  } catch (error) {
    showToast(messageOf(error), "error");
  }
}
</script>

<template>
  <header
    class="flex flex-wrap items-center border-b border-slate-200 bg-white px-3 md:gap-x-8 md:px-6"
  >
    <AppLogo />
    <nav
      aria-label="Main"
      class="order-last flex w-full justify-between md:order-none md:w-auto md:gap-2"
    >
      <RouterLink
        v-for="(text, path) in LINKS"
        :key="path"
        :to="path"
        class="border-b-2 border-transparent px-2 py-2.5 font-medium text-slate-600 hover:text-slate-900 aria-[current=page]:border-teal-700 aria-[current=page]:text-teal-800 md:py-4"
        >{{ text }}</RouterLink
      >
    </nav>
    <div class="ml-auto flex h-12 items-center gap-2">
      <ConnectionStatus />
      <span class="max-w-20 truncate font-medium sm:max-w-48">{{ me.name }}</span>
      <button
        type="button"
        class="icon-button"
        aria-label="Sign out"
        title="Sign out"
        @click="leave"
      >
        <AppIcon name="signOut" />
      </button>
    </div>
  </header>
</template>
