<script setup lang="ts">
import { ref } from "vue";
import { useRoute } from "vue-router";
import { signIn } from "../api/people";
import AppLogo from "../components/AppLogo.vue";
import ErrorNotice from "../components/ErrorNotice.vue";
import FormField from "../components/FormField.vue";
import { useAction } from "../composables/useAction";

const route = useRoute();
const email = ref("");
const password = ref("");

function destination(): string {
  const { next } = route.query;
  if (typeof next !== "string" || !URL.canParse(next, location.origin)) return "/";
  const url = new URL(next, location.origin);
  return url.origin === location.origin ? url.href : "/";
}

const { busy, error, run } = useAction(async () => {
  await signIn(email.value, password.value);
  location.replace(destination());
});
</script>

<template>
  <main class="flex min-h-dvh flex-col items-center justify-center gap-6 p-4">
    <AppLogo />
    <form class="card grid w-full max-w-sm gap-4 p-6" @submit.prevent="run">
      <h1 class="text-xl font-semibold">Sign in</h1>
      <FormField v-slot="{ control }" label="Email"
        ><input v-model="email" v-bind="control" type="email" autocomplete="username" required
      /></FormField>
      <FormField v-slot="{ control }" label="Password"
        ><input
          v-model="password"
          v-bind="control"
          type="password"
          autocomplete="current-password"
          required
      /></FormField>
      <ErrorNotice :message="error" />
      <button class="button button-primary" :aria-disabled="busy">Sign in</button>
    </form>
  </main>
</template>
