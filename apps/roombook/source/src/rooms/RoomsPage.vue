<script setup lang="ts">
import { computed, ref } from "vue";
import FormField from "../components/FormField.vue";
import { useNow } from "../composables/useNow";
import PageFrame from "../layout/PageFrame.vue";
import { counted } from "../lib/format";
import { rooms } from "../stores/session";
import { distinct, matchesFilters, noFilters } from "./filters";
import RoomCard from "./RoomCard.vue";

const SEATS = [4, 6, 8, 10, 12];

const now = useNow();
const filters = ref(noFilters());

const cities = computed(() => distinct(rooms.value.map((room) => room.city)));
const equipment = computed(() => distinct(rooms.value.flatMap((room) => room.equipment)));
const shown = computed(() => rooms.value.filter((room) => matchesFilters(room, filters.value)));
</script>

<template>
  <PageFrame title="Rooms" summary="Find a room that suits your meeting.">
    <div class="card grid grid-cols-2 gap-4 p-4 md:grid-cols-[10rem_10rem_1fr]">
      <FormField v-slot="{ control }" label="City">
        <select v-model="filters.city" v-bind="control">
          <option value="">All cities</option>
          <option v-for="city in cities" :key="city">{{ city }}</option>
        </select>
      </FormField>
      <FormField v-slot="{ control }" label="Seats">
        <select v-model="filters.seats" v-bind="control">
          <option :value="0">Any number</option>
          <option v-for="seats in SEATS" :key="seats" :value="seats">{{ seats }} or more</option>
        </select>
      </FormField>
      <fieldset class="col-span-2 md:col-span-1">
        <legend class="mb-1 font-medium">Equipment</legend>
        <div class="flex min-h-9 flex-wrap items-center gap-x-5 gap-y-2">
          <label v-for="item in equipment" :key="item" class="choice"
            ><input v-model="filters.equipment" type="checkbox" :value="item" />{{ item }}</label
          >
        </div>
      </fieldset>
    </div>
    <p aria-live="polite" class="text-slate-600">{{ counted(shown.length, "room") }}</p>
    <ul v-if="shown.length > 0" class="grid gap-4 sm:grid-cols-2 lg:grid-cols-3">
      <RoomCard v-for="room in shown" :key="room.id" :room :now />
    </ul>
    <div v-else class="card grid justify-items-center gap-3 p-10">
      <p class="text-slate-600">No rooms match these filters.</p>
      <button type="button" class="button" @click="filters = noFilters()">Clear filters</button>
    </div>
  </PageFrame>
</template>
