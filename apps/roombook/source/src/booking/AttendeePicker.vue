<script setup lang="ts">
import { computed } from "vue";
import { people } from "../stores/session";

const props = defineProps<{ organiserId: number; error?: string }>();
const chosen = defineModel<number[]>({ required: true });

const others = computed(() =>
  people.value
    .filter((person) => person.id !== props.organiserId)
    .sort((a, b) => a.name.localeCompare(b.name)),
);
</script>

<template>
  <fieldset tabindex="-1" :aria-invalid="Boolean(error)" class="outline-none">
    <legend class="mb-1.5 font-medium">Attendees</legend>
    <div class="grid grid-cols-2 gap-2 sm:grid-cols-3">
      <label v-for="person in others" :key="person.id" class="choice"
        ><input v-model="chosen" type="checkbox" :value="person.id" />{{ person.name }}</label
      >
    </div>
    <p v-if="error" class="mt-1.5 text-xs text-red-700">{{ error }}</p>
  </fieldset>
</template>
